# The shared library behind include/amble/. It holds the folders that it uses, and shows none.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/amble/*.hpp)
add_library(amble_library SHARED ${sources})
add_library(amble::amble ALIAS amble_library)
target_sources(amble_library
    PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR}/include FILES ${headers})
target_compile_features(amble_library PUBLIC cxx_std_17)
amble_uses(amble_library PRIVATE base formats/robots formats/sitemap engine/control engine/loop
    engine/remembered engine/settings jobs/crawl)
amble_compile_options(amble_library)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(amble_library PRIVATE LINKER:--version-script=${exports})
set_target_properties(amble_library PROPERTIES
    OUTPUT_NAME amble
    EXPORT_NAME amble
    LINK_DEPENDS ${exports}
    VERSION ${PROJECT_VERSION}
    # Raise it when a struct of include/amble/ gains a member.
    SOVERSION 0)
