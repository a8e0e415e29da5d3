amble_module(
    USES base base/markup formats/sitemap engine/control engine/gate engine/loop engine/settings
        engine/store results/export jobs/replay)

# amble_register_jobs(TARGET FOLDER...)
# Gives TARGET the definition of `job_types()`. Each FOLDER, below jobs/, defines
# `amble::NAME::job_type()`, where NAME is the first part of its path.
function(amble_register_jobs target)
    foreach(folder IN LISTS ARGN)
        string(REGEX MATCH "^[^/]+" name ${folder})
        string(APPEND declarations "namespace ${name} {\nconst JobType& job_type();\n}\n")
        string(APPEND entries "&${name}::job_type(), ")
        amble_target_of(library jobs/${folder})
        target_link_libraries(${target} PRIVATE ${library})
    endforeach()
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/job_list.cpp.in job_list.cpp @ONLY)
    # An object of its own, so that a program can bring another list.
    set(list ${CMAKE_CURRENT_BINARY_DIR}/job_list.cpp)
    set_source_files_properties(${list} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    target_sources(${target} PRIVATE ${list})
    set_target_properties(${target} PROPERTIES AMBLE_JOBS "${ARGN}")
endfunction()

# A line for each job, in the order of `amble --help`. The first is the default.
amble_register_jobs(${module}
    crawl/program
    watch
    audit
)
