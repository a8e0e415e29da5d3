#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace amble {

/// Which part of a long table a front end shows.
struct ListRequest {
    /// No listing reads more of a cluster's rows than this.
    static constexpr std::int64_t most_searched = 50'000;

    /// Only rows that hold this text. It is in lower case.
    std::string filter;
    std::uint64_t most = 0;
    std::uint64_t offset = 0;
};

template <class Row>
struct ListedRows {
    std::vector<Row> rows;
    /// If it is above `ListRequest::most_searched`, only that many of so many rows were read.
    std::int64_t searched_of = 0;
    /// The filter named a site, and only its rows were read.
    bool is_of_one_site = false;
};

}  // namespace amble
