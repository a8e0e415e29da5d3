amble_module(USES base)

find_path(DTL_INCLUDE_DIR dtl/dtl.hpp REQUIRED)
target_include_directories(${module} SYSTEM PRIVATE ${DTL_INCLUDE_DIR})
# For the reason in .clang-tidy.
target_compile_options(${module} PRIVATE
    $<$<CXX_COMPILER_ID:Clang>:-fdelayed-template-parsing -Wno-delayed-template-parsing-in-cxx20>)
