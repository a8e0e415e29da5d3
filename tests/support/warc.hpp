#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/file.hpp"

// A strict WARC reader that shares no code with amble's.
namespace amble::test {

struct WarcRecord {
    std::map<std::string, std::string> fields;
    std::string block;

    /// What follows the block's HTTP headers.
    std::string payload() const { return block.substr(block.find("\r\n\r\n") + 4); }
};

/// Throws unless all of it is whole WARC 1.1 records.
std::vector<WarcRecord> parse_warc(std::string_view gzipped);

/// The *.warc.gz files under `folder`, by name.
std::vector<Path> warc_files(const Path& folder);
/// The records of one type in those files, by their target URI. The latest wins.
std::map<std::string, WarcRecord> archived(const Path& folder, std::string_view type = "response");

}  // namespace amble::test
