amble_module(schedule USES base)

# Debian's cctz has no pkg-config file.
find_library(CCTZ_LIBRARY cctz REQUIRED)
target_link_libraries(amble_schedule PRIVATE ${CCTZ_LIBRARY})
