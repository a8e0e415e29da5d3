amble_add_subfolders()

add_executable(amble main.cpp)
target_link_libraries(amble PRIVATE amble_cli)
set_target_properties(amble PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
amble_warnings(amble)
