amble_module(USES base formats/html)

# gumbo is linked statically so that the linker can send two of its calls to guarded_parser.cpp.
find_library(GUMBO_ARCHIVE libgumbo.a REQUIRED)
target_link_libraries(${module} PRIVATE ${GUMBO_ARCHIVE})
target_link_options(${module} INTERFACE
    LINKER:--wrap=gumbo_lex,--wrap=__assert_fail,--undefined=__wrap___assert_fail)
