#include "base/word_list.hpp"

#include <gtest/gtest.h>

namespace amble {
namespace {

TEST(WordList, HoldsOnlyWholeWords) {
    for (const char* list : {"address add d sum", " address add d sum "}) {
        for (const char* word : {"address", "add", "d", "sum"}) {
            EXPECT_TRUE(is_one_of(word, list)) << word;
            EXPECT_TRUE(is_listed(word, list)) << word;
        }
        for (const char* word :
             {"", " ", "a", "ad", "dress", "um", "sums", "add d", "sum and much more"}) {
            EXPECT_FALSE(is_one_of(word, list)) << word;
            EXPECT_FALSE(is_listed(word, list)) << word;
        }
    }
}

TEST(WordList, OnlyOneLookUpIgnoresCase) {
    EXPECT_TRUE(is_listed("ADD", "address add"));
    EXPECT_TRUE(is_listed("Sum", " address add d sum "));
    EXPECT_FALSE(is_one_of("ADD", "address add"));
    EXPECT_TRUE(is_one_of("Book", "Article Book"));
}

}  // namespace
}  // namespace amble
