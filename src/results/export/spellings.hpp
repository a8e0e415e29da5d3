#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/store/workspace.hpp"
#include "formats/url/url.hpp"
#include "results/export/captures.hpp"
#include "results/export/scratch_database.hpp"

namespace amble::replay {

/// Finds the URLs that archived pages use and that were fetched under another spelling: with other
/// percent-escapes, or without tracking parameters. A replay tool looks a URL up as the page has
/// it.
class Spellings {
public:
    using Visit =
        std::function<void(std::string_view spelling, const Capture&, const Path& archive)>;

    /// Notes the capture, and the URLs that it uses.
    void read(const Capture& capture, const Path& archive);
    /// Also those that scripts put into the pages which were read.
    void read_renderings(Workspace& workspace);

    /// For each spelling that has no capture, each capture that stands for it.
    void each_missing(const Visit& visit);

private:
    void note_use(Url url);

    std::vector<Path> archives_;
    ScratchDatabase scratch_{
        "CREATE TABLE captures (url TEXT, key, archive, offset, size, is_respelling);"
        "CREATE TABLE used (url TEXT PRIMARY KEY, key) WITHOUT ROWID"};
};

/// A `revisit` record that gives the capture under another URL, as a gzip member.
std::string record_for_spelling(std::string_view spelling, const Capture& capture);

}  // namespace amble::replay
