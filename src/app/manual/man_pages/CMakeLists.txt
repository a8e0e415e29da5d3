# The man pages and the shells' completions, written from the program's own table of commands.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(amble_man_pages ${sources})
amble_uses(amble_man_pages PRIVATE base engine/settings app/cli)
amble_compile_options(amble_man_pages)
amble_embed(amble_man_pages ${CMAKE_CURRENT_SOURCE_DIR}/overview.roff)

set(out ${PROJECT_BINARY_DIR}/manual)
add_custom_command(OUTPUT ${out}/man1/amble.1 ${out}/amble.bash ${out}/_amble ${out}/amble.fish
    # A command may have gone, and its page must go with it.
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${out}/man1
    COMMAND amble_man_pages ${out}/man1
    COMMAND amble completions bash > ${out}/amble.bash
    COMMAND amble completions zsh > ${out}/_amble
    COMMAND amble completions fish > ${out}/amble.fish
    DEPENDS amble amble_man_pages
    COMMENT "Writing the man pages and completions"
    VERBATIM)
add_custom_target(amble_manual ALL DEPENDS ${out}/man1/amble.1)
