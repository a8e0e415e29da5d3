amble_tests(RUNS_AMBLE)
add_dependencies(${tests} fault_shim)
target_compile_definitions(${tests} PRIVATE FAULT_SHIM="$<TARGET_FILE:fault_shim>")
