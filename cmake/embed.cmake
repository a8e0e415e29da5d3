# Builds real files into the binary.
#
# amble_embed(TARGET FILE...)
# Each FILE is a path under web/, or an absolute path. For changes/page.js, the target's sources can
#     #include "embedded/changes_page_js.hpp"
# which defines the string_view amble::embedded::changes_page_js. A file outside web/ is named by
# its file name alone. Editing a file rebuilds what includes it.

if(CMAKE_SCRIPT_MODE_FILE)
    file(READ ${INPUT} hex HEX)
    string(LENGTH "${hex}" digits)
    math(EXPR size "${digits} / 2")
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    file(WRITE ${OUTPUT}
        "#pragma once\n#include <string_view>\nnamespace amble::embedded {\n"
        "inline constexpr std::string_view ${NAME}{\"${escaped}\", ${size}};\n}\n")
    return()
endif()

function(amble_embed target)
    set(web ${PROJECT_SOURCE_DIR}/web)
    set(folder ${PROJECT_BINARY_DIR}/generated/${target})
    foreach(file IN LISTS ARGN)
        cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY ${web} NORMALIZE)
        cmake_path(IS_PREFIX web ${file} in_web)
        if(in_web)
            cmake_path(RELATIVE_PATH file BASE_DIRECTORY ${web} OUTPUT_VARIABLE name)
        else()
            cmake_path(GET file FILENAME name)
        endif()
        string(MAKE_C_IDENTIFIER ${name} name)
        set(header ${folder}/embedded/${name}.hpp)
        add_custom_command(OUTPUT ${header}
            COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DOUTPUT=${header} -DNAME=${name}
                -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            DEPENDS ${file} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            COMMENT "Embedding ${name}"
            VERBATIM)
        target_sources(${target} PRIVATE ${header})
    endforeach()
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()

# amble_embed_joined(TARGET NAME FILE...)
# Embeds the FILEs of web/ as the one file NAME, in that order, with a blank line between them.
function(amble_embed_joined target name)
    list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/web/ OUTPUT_VARIABLE files)
    file(CONFIGURE OUTPUT blank_line CONTENT "\n")
    list(JOIN files ";blank_line;" parts)
    add_custom_command(OUTPUT ${name}
        COMMAND ${CMAKE_COMMAND} -E cat ${parts} > ${name} DEPENDS ${files} VERBATIM)
    amble_embed(${target} ${CMAKE_CURRENT_BINARY_DIR}/${name})
endfunction()

# amble_embed_migrations(TARGET)
# Fills @scripts@ in the current folder's migrations.cpp.in with a script for each version from 1.
# That of version N is migrations/N_NAME.sql, or the files of the folder migrations/N_NAME in order.
function(amble_embed_migrations target)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} migrations/*.sql)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
    set(scripts "\"\"")
    set(version 1)
    foreach(file IN LISTS files)
        string(REGEX MATCH "[1-9][0-9]*" wanted ${file})
        while(version LESS wanted)
            string(APPEND scripts ",\n\"\"")
            math(EXPR version "${version} + 1")
        endwhile()
        file(READ ${file} script)
        string(APPEND scripts " R\"sql(${script})sql\"")
    endforeach()
    configure_file(migrations.cpp.in migrations.cpp @ONLY)
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/migrations.cpp)
endfunction()
