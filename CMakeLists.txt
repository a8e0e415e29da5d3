cmake_minimum_required(VERSION 3.25)
project(amble VERSION 0.3.0 LANGUAGES CXX
    DESCRIPTION "polite web crawler that archives, watches and audits sites")

# Inside another project, amble is its library and nothing else, unless that project asks.
option(AMBLE_PROGRAM "Build the program as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(AMBLE_INSTALL "Add amble's install rules" ${PROJECT_IS_TOP_LEVEL})
option(AMBLE_TESTS "Build the tests and benchmarks, which need the program" OFF)
option(AMBLE_FUZZ "Build the fuzzer, which needs clang" OFF)
option(AMBLE_WERROR "Treat compiler warnings as errors" OFF)
set(AMBLE_COLD_FLAGS "" CACHE STRING "Flags such as -Og for the folders that need not be fast")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

if(PROJECT_IS_TOP_LEVEL)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug and so on" FORCE)
    endif()
endif()

include(cmake/modules.cmake)
include(cmake/embed.cmake)
include(cmake/layers.cmake)
add_subdirectory(src)

if(AMBLE_INSTALL)
    include(cmake/install.cmake)
endif()
if(AMBLE_INSTALL AND AMBLE_PROGRAM AND PROJECT_IS_TOP_LEVEL)
    include(cmake/debian/package.cmake)
endif()

if(AMBLE_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(bench)
endif()

if(AMBLE_TESTS OR AMBLE_FUZZ)
    add_subdirectory(fuzz)
endif()
