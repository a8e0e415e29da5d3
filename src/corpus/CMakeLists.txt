amble_module(corpus USES dom store PACKAGES icu-uc)

# CLD2 has no pkg-config file.
find_library(CLD2_LIBRARY cld2 REQUIRED)
target_link_libraries(amble_corpus PRIVATE ${CLD2_LIBRARY})
