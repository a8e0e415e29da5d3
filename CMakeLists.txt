cmake_minimum_required(VERSION 3.25)
project(amble VERSION 0.1.0 LANGUAGES CXX)

option(AMBLE_TESTS "Build the tests and benchmarks" OFF)
option(AMBLE_WERROR "Treat compiler warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/modules.cmake)
include(cmake/embed.cmake)
add_subdirectory(src)

if(AMBLE_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(bench)
endif()
