# It is preloaded ahead of the sanitizers' runtime, so it is built without them.
add_library(fault_shim MODULE fault_shim.cpp)
target_compile_options(fault_shim PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)
target_link_options(fault_shim PRIVATE -fno-sanitize=all)
target_link_libraries(fault_shim PRIVATE ${CMAKE_DL_LIBS})
amble_compile_options(fault_shim)
