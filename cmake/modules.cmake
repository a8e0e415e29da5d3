# How a folder of src/, tests/ or bench/ becomes a target.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

# A folder is compiled as one file, so that its headers are read once for all of it. That makes
# building and linting several times quicker, and needs private names to differ in a folder.
# Not a cache entry, which a project that includes amble would inherit.
if(NOT DEFINED CMAKE_UNITY_BUILD)
    set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# The program and the shared library hold the same objects. The program loses no speed by that, as
# long as calls within them may still be inlined.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

function(amble_compile_options target)
    target_compile_options(${target} PRIVATE
        # Some libraries ask for it, and a precompiled header must have it if any of its users do.
        -pthread
        -fno-semantic-interposition
        # Keeps the checkout's path out of the binary, and so lets checkouts share a ccache.
        -fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wnon-virtual-dtor -Wimplicit-fallthrough
        # Designated initializers leave members out on purpose.
        -Wno-missing-field-initializers
        # g++ takes a folder's files for headers, since one file includes them all.
        $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
        # g++ 12 reports these two from inside std::string and std::optional.
        $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-maybe-uninitialized>
        $<$<BOOL:${AMBLE_WERROR}>:-Werror>)
endfunction()

include(${CMAKE_CURRENT_LIST_DIR}/precompile.cmake)

# Links `target` with libraries by their pkg-config names.
function(amble_link_packages target)
    foreach(package IN LISTS ARGN)
        # The name goes into the cache, which a project that includes amble shares.
        string(MAKE_C_IDENTIFIER "amble_${package}" name)
        pkg_check_modules(${name} REQUIRED QUIET IMPORTED_TARGET ${package})
        target_link_libraries(${target} PRIVATE PkgConfig::${name})
    endforeach()
endfunction()

# The current folder's path below src/, tests/ or fuzz/, such as engine/gate.
function(amble_folder_name result)
    cmake_path(RELATIVE_PATH CMAKE_CURRENT_SOURCE_DIR BASE_DIRECTORY ${PROJECT_SOURCE_DIR}
        OUTPUT_VARIABLE path)
    string(REGEX MATCH "/(.*)" path ${path})
    set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
endfunction()

function(amble_target_of result folder)
    string(REPLACE / _ name amble_${folder})
    set(${result} ${name} PARENT_SCOPE)
endfunction()

# The current folder's source files, without those of subfolders that are targets of their own.
function(amble_own_sources result)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
    file(GLOB lists */CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        file(GLOB_RECURSE theirs ${folder}/*.cpp)
        list(REMOVE_ITEM sources ${theirs})
    endforeach()
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

# amble_uses(TARGET PUBLIC|PRIVATE folder...)
function(amble_uses target scope)
    set_property(DIRECTORY APPEND PROPERTY AMBLE_USES ${ARGN})
    foreach(folder IN LISTS ARGN)
        amble_target_of(library ${folder})
        target_link_libraries(${target} ${scope} ${library})
    endforeach()
endfunction()

# amble_module([USES folder...] [PACKAGES pkg-config-name...] [HEADERS precompiled])
# Builds the current folder as a static library, and sets `module` to that target's name. USES
# names exactly the folders whose headers it includes, which cmake/layers.cmake checks.
function(amble_module)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "HEADERS" "USES;PACKAGES")
    amble_folder_name(folder)
    if(NOT arg_HEADERS)
        amble_headers_for(arg_HEADERS ${folder})
    endif()
    amble_target_of(target ${folder})
    amble_own_sources(sources)
    add_library(${target} STATIC ${sources})
    target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/src)
    amble_uses(${target} PUBLIC ${arg_USES})
    amble_link_packages(${target} ${arg_PACKAGES})
    amble_reuse_headers(${target} ${arg_HEADERS})
    set_property(GLOBAL APPEND PROPERTY AMBLE_LIBRARIES_WITH_${arg_HEADERS} ${target})
    set(module ${target} PARENT_SCOPE)
endfunction()

# amble_tests([RUNS_AMBLE] [USES folder...] [PACKAGES pkg-config-name...])
# Builds the current folder as a test program, and sets `tests` to that target's name. The tests of
# tests/engine/gate are named engine.gate.SUITE.TEST. With RUNS_AMBLE, it builds the binary too.
function(amble_tests)
    cmake_parse_arguments(PARSE_ARGV 0 arg "RUNS_AMBLE" "" "USES;PACKAGES")
    amble_folder_name(folder)
    string(REPLACE / _ target ${folder}_tests)
    string(REPLACE / . prefix ${folder}.)
    amble_own_sources(sources)
    add_executable(${target} ${sources})
    if(arg_RUNS_AMBLE)
        add_dependencies(${target} amble)
    endif()
    amble_uses(${target} PRIVATE ${arg_USES} support)
    amble_link_packages(${target} ${arg_PACKAGES})
    amble_reuse_headers(${target} amble_test_headers)
    set(label full)
    if(NOT arg_RUNS_AMBLE OR folder IN_LIST amble_core_test_folders)
        set(label core)
        add_dependencies(core_tests ${target})
    endif()
    gtest_discover_tests(${target} TEST_PREFIX ${prefix} DISCOVERY_MODE PRE_TEST
        DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 180 LABELS ${label})
    set(tests ${target} PARENT_SCOPE)
endfunction()

# amble_benchmark(NAME USES folder...)
# Builds NAME_bench.cpp, a Google Benchmark program.
function(amble_benchmark name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES")
    add_executable(${name}_bench ${name}_bench.cpp)
    amble_uses(${name}_bench PRIVATE ${arg_USES})
    target_link_libraries(${name}_bench PRIVATE benchmark::benchmark_main)
    amble_reuse_headers(${name}_bench amble_standard_headers)
endfunction()

# Adds a folder below the current one, and those that it uses, directly or not.
function(amble_add_with_uses folder)
    get_directory_property(added SUBDIRECTORIES)
    if(NOT ${CMAKE_CURRENT_SOURCE_DIR}/${folder} IN_LIST added)
        add_subdirectory(${folder})
        get_directory_property(uses DIRECTORY ${folder} AMBLE_USES)
        foreach(used IN LISTS uses)
            amble_add_with_uses(${used})
        endforeach()
    endif()
endfunction()

# Adds every folder below the current one that has a CMakeLists.txt, and is not yet added.
function(amble_add_subfolders)
    file(GLOB_RECURSE lists CONFIGURE_DEPENDS */CMakeLists.txt)
    list(FILTER lists EXCLUDE REGEX /node_modules/)
    get_directory_property(added SUBDIRECTORIES)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        if(NOT folder IN_LIST added AND NOT folder STREQUAL CMAKE_CURRENT_SOURCE_DIR)
            add_subdirectory(${folder})
        endif()
    endforeach()
endfunction()
