# Precompiled headers, and the folders that are optimised less. Both are there to shorten builds.

# Folders of src/ that handle no page, URL or row of a running job. With AMBLE_COLD_FLAGS they and
# their subfolders are optimised less. Nothing that the shared library uses belongs here.
set(amble_cold_folders
    app
    base/serve
    cluster/control
    cluster/migrate
    jobs/audit/compare
    jobs/audit/report
    jobs/watch/digest
    jobs/watch/notify
    results/crawl_report
    results/dead_links
    tools)

# amble_precompile(NAME HEADER [OPTIONS flag...] [LINKS target...])
# Compiles HEADER once, for the targets that `amble_reuse_headers` names it to.
function(amble_precompile name header)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "OPTIONS;LINKS")
    file(CONFIGURE OUTPUT ${name}.cpp CONTENT "")
    add_library(${name} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    set_target_properties(${name} PROPERTIES UNITY_BUILD OFF AMBLE_OPTIONS "${arg_OPTIONS}")
    target_precompile_headers(${name} PRIVATE ${header})
    target_compile_options(${name} PRIVATE ${arg_OPTIONS})
    target_link_libraries(${name} PRIVATE fmt::fmt ${arg_LINKS})
    amble_compile_options(${name})
endfunction()

# A precompiled header is valid only with the flags that it was made with, so this sets them too.
function(amble_reuse_headers target name)
    get_target_property(options ${name} AMBLE_OPTIONS)
    target_compile_options(${target} PRIVATE ${options})
    target_precompile_headers(${target} REUSE_FROM ${name})
    amble_compile_options(${target})
    get_target_property(type ${target} TYPE)
    if(type STREQUAL EXECUTABLE)
        # CMake would give a program -fPIE, and the header was made with -fPIC.
        set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
        target_compile_options(${target} PRIVATE -fPIC)
    endif()
endfunction()

# The precompiled header for a folder of src/, which also decides how it is optimised.
function(amble_headers_for result folder)
    list(JOIN amble_cold_folders | cold)
    if(AMBLE_COLD_FLAGS AND folder MATCHES "^(${cold})(/|$)")
        set(${result} amble_cold_headers PARENT_SCOPE)
    else()
        set(${result} amble_standard_headers PARENT_SCOPE)
    endif()
endfunction()

# Of a template's copies, the linker keeps the first. So the fully optimised libraries go first, or
# they would call the slower copies from cold folders.
function(amble_link_hot_folders_first target)
    if(AMBLE_COLD_FLAGS)
        get_property(hot GLOBAL PROPERTY AMBLE_LIBRARIES_WITH_amble_standard_headers)
        target_link_libraries(${target} PRIVATE ${hot})
    endif()
endfunction()
