add_test(NAME docs.limits COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/limits.py)
add_test(NAME docs.links COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/links.py)
