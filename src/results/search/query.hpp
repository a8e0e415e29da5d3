#pragma once

#include <string>
#include <string_view>

#include "base/error.hpp"

namespace amble::search {

struct Query {
    /// For FTS5, with every word in quotes. Empty if the query has only punctuation.
    std::string expression;
    /// Only this host and those under it, if given.
    std::string site;
    std::string language;
};

/// Punctuation is never a mistake: what is no operator is searched for, or passed over.
Result<Query> parse_query(std::string_view text);

}  // namespace amble::search
