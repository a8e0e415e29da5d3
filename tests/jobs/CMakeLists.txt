# The program again, with one more line in its list of jobs.
add_executable(amble_with_a_fourth_job ${PROJECT_SOURCE_DIR}/src/main.cpp)
target_link_libraries(amble_with_a_fourth_job PRIVATE amble_app_cli)
amble_compile_options(amble_with_a_fourth_job)
get_target_property(jobs amble_jobs AMBLE_JOBS)
amble_register_jobs(amble_with_a_fourth_job ${jobs} fourth_job)

amble_tests(RUNS_AMBLE)
add_dependencies(${tests} amble_with_a_fourth_job)
target_compile_definitions(${tests} PRIVATE WITH_A_FOURTH_JOB="$<TARGET_FILE:amble_with_a_fourth_job>")
