amble_precompile(amble_standard_headers ${PROJECT_SOURCE_DIR}/cmake/standard_headers.hpp)

amble_add_with_uses(app/library)

if(AMBLE_PROGRAM)
    amble_add_subfolders()

    add_executable(amble main.cpp)
    target_link_libraries(amble PRIVATE amble_app_cli)
    set_target_properties(amble PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    amble_compile_options(amble)
    amble_check_layers(amble)
endif()
