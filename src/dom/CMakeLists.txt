amble_module(dom USES base html)

# gumbo is linked statically so that the linker can send two of its calls to guarded_parser.cpp.
find_library(GUMBO_ARCHIVE libgumbo.a REQUIRED)
target_link_libraries(amble_dom PRIVATE ${GUMBO_ARCHIVE})
target_link_options(amble_dom INTERFACE
    LINKER:--wrap=gumbo_lex,--wrap=__assert_fail,--undefined=__wrap___assert_fail)
