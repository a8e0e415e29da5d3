amble_module(USES base)

# Debian's cctz has no pkg-config file.
find_library(CCTZ_LIBRARY cctz REQUIRED)
target_link_libraries(${module} PRIVATE ${CCTZ_LIBRARY})
