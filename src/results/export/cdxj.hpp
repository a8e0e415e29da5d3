#pragma once

#include "base/temp_folder.hpp"
#include "results/export/captures.hpp"

// The index that replay tools find a record by: a line a capture, sorted by key and time.
namespace amble::replay {

/// "https://www.Example.com/a?c&b" gives "com,example)/a?b&c", as in warcio.js and ReplayWeb.page.
std::string index_key(std::string_view url);

enum class Precision { seconds, milliseconds };

/// Sorts on disk, so that an index may be larger than memory.
class CdxjIndex {
public:
    explicit CdxjIndex(Precision precision);

    /// Passes over the answer to a HEAD or an OPTIONS, which a replay would mistake for the page.
    /// `url` is another spelling to list it under.
    void add(const Capture& capture, const Path& archive, std::string_view url = {});
    /// In byte order, each with its line end.
    void each_line(const std::function<void(std::string_view)>& visit);

private:
    Precision precision_;
    TempFolder folder_;
    sql::Database lines_;
};

/// A spelling that only the pages use gets a line too, which points at the record of its URL.
void write_cdxj(Workspace& workspace, const std::vector<FileStart>& archives,
                const std::function<void(std::string_view)>& sink);

}  // namespace amble::replay
