# Makes the build fail where a folder of src/ includes what it may not. check_layers.py has the
# rules.

# amble_check_layers(TARGET)
# Call it in src/, once its folders are added. TARGET is not built until they pass.
function(amble_check_layers target)
    get_directory_property(folders SUBDIRECTORIES)
    set(declared "")
    foreach(folder IN LISTS folders)
        get_directory_property(uses DIRECTORY ${folder} AMBLE_USES)
        cmake_path(RELATIVE_PATH folder)
        list(JOIN uses " " uses)
        string(APPEND declared "${folder} ${uses}\n")
    endforeach()
    file(CONFIGURE OUTPUT uses.txt CONTENT "${declared}")

    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_layers.py)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
    add_custom_command(OUTPUT layers.ok
        COMMAND Python3::Interpreter -B ${script} ${CMAKE_CURRENT_SOURCE_DIR} uses.txt
        COMMAND ${CMAKE_COMMAND} -E touch layers.ok
        DEPENDS ${script} ${CMAKE_CURRENT_BINARY_DIR}/uses.txt ${sources}
        COMMENT "Checking what each folder includes"
        VERBATIM)
    add_custom_target(amble_layers DEPENDS layers.ok)
    add_dependencies(${target} amble_layers)
endfunction()
