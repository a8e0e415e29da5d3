# What `cmake --install` puts where.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The library names nothing that its users must find, so its targets are the whole CMake package.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/amble)
install(TARGETS amble_library EXPORT amble FILE_SET HEADERS
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT amble NAMESPACE amble:: FILE amble-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(amble-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/amble-config-version.cmake DESTINATION ${package_folder})

if(NOT AMBLE_PROGRAM)
    return()
endif()

install(TARGETS amble)

set(manual ${PROJECT_BINARY_DIR}/manual)
install(DIRECTORY ${manual}/man1 TYPE MAN)
install(FILES ${manual}/amble.bash RENAME amble
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${manual}/_amble DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions)
install(FILES ${manual}/amble.fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)

install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE TYPE DOC)
set(axe src/jobs/audit/lab/axe/node_modules/axe-core)
install(FILES ${axe}/LICENSE ${axe}/LICENSE-3RD-PARTY.txt
    DESTINATION ${CMAKE_INSTALL_DOCDIR}/built-in/axe-core OPTIONAL)
install(DIRECTORY docs examples TYPE DOC PATTERN build EXCLUDE PATTERN *.amble EXCLUDE)
