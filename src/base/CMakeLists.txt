amble_module(PACKAGES icu-uc libbrotlidec libisal libxxhash libzstd)
target_compile_definitions(${module} PRIVATE AMBLE_VERSION="${PROJECT_VERSION}")

target_link_libraries(${module} PUBLIC fmt::fmt Threads::Threads)
