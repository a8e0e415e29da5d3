#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "engine/net/ip_address.hpp"
#include "engine/store/frontier.hpp"
#include "engine/store/workspace.hpp"

namespace amble::traps {

struct Mirror {
    std::string origin;
    std::string original;
};

extern const sql::Table<Mirror> mirrors_table;
/// The origin that this one proved to be a mirror of, or empty.
std::string find_original(sql::Connection& database, std::string_view origin);

/// Finds the origins that are other names for one that is being crawled: they have its IP address,
/// its home page, and page after page of its text at the same paths.
class Mirrors {
public:
    Mirrors(Workspace& workspace, const Frontier& frontier);

    /// For `CrawlNotes::likeness`.
    static std::uint64_t likeness_of(const Url& url, const IpAddress& address,
                                     std::string_view title);

    /// For a page of an earlier run.
    void remember(const PageRow& page);
    /// For one that another worker found.
    void remember(const Mirror& mirror) { originals_.emplace(mirror.origin, mirror.original); }
    /// For a page that has just been saved. Gives the mirror if this page proves it.
    std::optional<Mirror> learn(const Url& url, const PageRow& page);

    /// Whether the URL is a mirror's, and the crawl has its path under the original's name. Any
    /// other is still fetched, so what only the mirror links to is not lost.
    bool has_twin(const Url& url) const;
    /// Those that this run found.
    const std::vector<Mirror>& found() const { return found_; }

private:
    struct Evidence {
        /// The origin that had the latest of its pages first.
        std::string original;
        int matches = 0;
    };

    std::optional<PageRow> page_at(std::string_view origin, std::string_view target);
    bool show_the_same(const PageRow& a, const PageRow& b);
    std::optional<Mirror> conclude(const std::string& origin, Evidence& evidence);

    Workspace& workspace_;
    const Frontier& frontier_;
    /// The first page of each likeness.
    KeyMap<std::uint32_t> firsts_;
    StringMap<Evidence> evidence_;
    StringMap<std::string> originals_;
    std::vector<Mirror> found_;
};

}  // namespace amble::traps
