amble_module(USES base formats/url PACKAGES icu-uc re2 uchardet)

add_custom_command(
    OUTPUT entity_table.cpp
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/generate_entities.py entity_table.cpp
    DEPENDS generate_entities.py
    COMMENT "Generating the table of named character references")
target_sources(${module} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/entity_table.cpp)
