add_subdirectory(targets)

if(AMBLE_FUZZ)
    add_executable(amble_fuzzer $<TARGET_OBJECTS:amble_targets>)
    target_link_libraries(amble_fuzzer PRIVATE amble_targets)
    target_link_options(amble_fuzzer PRIVATE -fsanitize=fuzzer)
    return()
endif()

# Without libFuzzer the targets still run over their seeds, as tests.
add_executable(amble_fuzz_replay replay.cpp)
target_link_libraries(amble_fuzz_replay PRIVATE amble_targets)
amble_reuse_headers(amble_fuzz_replay amble_standard_headers)
add_dependencies(core_tests amble_fuzz_replay)

file(GLOB folders CONFIGURE_DEPENDS seeds/*)
foreach(folder IN LISTS folders)
    cmake_path(GET folder FILENAME name)
    add_test(NAME fuzz.${name} COMMAND amble_fuzz_replay ${name} ${folder})
    set_tests_properties(fuzz.${name} PROPERTIES LABELS core)
endforeach()
