amble_module(base PACKAGES libbrotlidec libisal libxxhash libzstd)
target_compile_definitions(amble_base PRIVATE AMBLE_VERSION="${PROJECT_VERSION}")

find_package(fmt REQUIRED)
target_link_libraries(amble_base PUBLIC fmt::fmt Threads::Threads)
