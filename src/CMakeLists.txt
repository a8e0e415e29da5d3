amble_precompile(amble_standard_headers ${PROJECT_SOURCE_DIR}/cmake/standard_headers.hpp)
if(AMBLE_COLD_FLAGS)
    amble_precompile(amble_cold_headers ${PROJECT_SOURCE_DIR}/cmake/json_headers.hpp
        OPTIONS ${AMBLE_COLD_FLAGS})
endif()

amble_add_with_uses(app/library)

if(AMBLE_PROGRAM)
    amble_add_subfolders()

    add_executable(amble main.cpp)
    amble_link_hot_folders_first(amble)
    target_link_libraries(amble PRIVATE amble_app_cli)
    set_target_properties(amble PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    amble_compile_options(amble)
    amble_check_layers(amble)
endif()
