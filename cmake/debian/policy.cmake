# cpack runs this on the installed tree, to make it what Debian Policy asks for.

set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
set(doc ${share}/doc/amble)

file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)

# LICENSE stays too, since the README links to it.
file(COPY_FILE ${doc}/LICENSE ${doc}/copyright)
file(READ ${CMAKE_CURRENT_LIST_DIR}/copyright-of-others others)
file(APPEND ${doc}/copyright "\n${others}")
# These are compiled in, so their notices must travel with the package.
foreach(package libcli11-dev libdtl-dev nlohmann-json3-dev)
    file(COPY /usr/share/doc/${package}/copyright DESTINATION ${doc}/built-in/${package}
        FOLLOW_SYMLINK_CHAIN)
endforeach()

string(TIMESTAMP now "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${doc}/changelog "amble (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Built from the source, whose git log lists the changes.

 -- ${CPACK_DEBIAN_PACKAGE_MAINTAINER}  ${now}
")

file(COPY ${CMAKE_CURRENT_LIST_DIR}/lintian-overrides DESTINATION ${share}/lintian/overrides
    NO_SOURCE_PERMISSIONS)
file(RENAME ${share}/lintian/overrides/lintian-overrides ${share}/lintian/overrides/amble)

file(GLOB pages ${share}/man/man1/*.1)
execute_process(COMMAND gzip -9n ${pages} ${doc}/changelog COMMAND_ERROR_IS_FATAL ANY)
