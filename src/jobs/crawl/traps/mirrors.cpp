#include "jobs/crawl/traps/mirrors.hpp"

#include <fmt/core.h>

#include <array>
#include <limits>

#include "base/text.hpp"
#include "jobs/crawl/traps/text_memory.hpp"

namespace amble::traps {
namespace {

/// In a row.
constexpr int matches_that_prove = 16;
/// For an origin whose home page is its own.
constexpr int never_proved = std::numeric_limits<int>::min();

}  // namespace

const sql::Table<Mirror> mirrors_table("mirrors", [](sql::Columns& column, Mirror& mirror) {
    column("origin", mirror.origin);
    column("original", mirror.original);
});

std::string find_original(sql::Connection& database, std::string_view origin) {
    return database.value<std::string>("SELECT original FROM amble.mirrors WHERE origin = $1",
                                       origin);
}

Mirrors::Mirrors(Workspace& workspace, const Frontier& frontier)
    : workspace_(workspace), frontier_(frontier) {
    mirrors_table.each(
        workspace.database(), "SELECT {columns} FROM mirrors",
        [this](const Mirror& mirror) { originals_.emplace(mirror.origin, mirror.original); });
}

std::uint64_t Mirrors::likeness_of(const Url& url, const IpAddress& address,
                                   std::string_view title) {
    std::string traits(address.bytes.begin(), address.bytes.end());
    traits.append(url.target());
    // Any word with a dot may name a host: this one, or the one that this mirrors.
    for (const std::string_view word : split(title, " ")) {
        if (!word.contains('.') && !word.contains(url.host())) {
            traits.append(" ").append(word);
        }
    }
    return hash64(traits);
}

void Mirrors::remember(const PageRow& page) {
    if (page.notes.likeness && firsts_.get(*page.notes.likeness) == 0) {
        firsts_.set(*page.notes.likeness, static_cast<std::uint32_t>(page.id.value));
    }
}

std::optional<PageRow> Mirrors::page_at(std::string_view origin, std::string_view target) {
    auto page = find_page(workspace_.database(), key_of(fmt::format("{}{}", origin, target)));
    return page && page->notes.likeness ? page : std::nullopt;
}

bool Mirrors::show_the_same(const PageRow& a, const PageRow& b) {
    if (a.notes.body && a.notes.body == b.notes.body) {
        return true;
    }
    if (!a.place || !b.place) {
        return false;
    }
    const Url url_a = Url::parse(a.url).value();
    const Url url_b = Url::parse(b.url).value();
    // A home page often shows the time or a counter, and is never the only evidence.
    const Ignoring ignoring = url_a.target() == "/" ? Ignoring::stamps : Ignoring::clock_times;
    const auto print_of = [&](const PageRow& page) {
        const auto stored = workspace_.archives().read(*page.place);
        return stored ? text_fingerprint(stored->content, std::array{url_a.host(), url_b.host()},
                                         ignoring)
                      : std::nullopt;
    };
    const auto print = print_of(a);
    return print && print == print_of(b);
}

std::optional<Mirror> Mirrors::learn(const Url& url, const PageRow& page) {
    if (!page.notes.likeness) {
        return std::nullopt;
    }
    remember(page);
    const PageId first_id{firsts_.get(*page.notes.likeness)};
    if (first_id == page.id && evidence_.empty()) {
        return std::nullopt;
    }
    const std::string origin = url.origin();
    const auto known = evidence_.find(origin);
    if (originals_.contains(origin) ||
        (known != evidence_.end() && known->second.matches == never_proved)) {
        return std::nullopt;
    }
    const auto first =
        first_id == page.id ? std::nullopt : find_page(workspace_.database(), first_id);
    if (first && first->notes.likeness == page.notes.likeness && show_the_same(page, *first)) {
        Evidence& evidence = evidence_[origin];
        evidence.original = Url::parse(first->url).value().origin();
        return ++evidence.matches < matches_that_prove ? std::nullopt : conclude(origin, evidence);
    }
    // A page that the other origin has not got yet says nothing either way.
    if (known != evidence_.end() && page_at(known->second.original, url.target())) {
        evidence_.erase(known);
    }
    return std::nullopt;
}

std::optional<Mirror> Mirrors::conclude(const std::string& origin, Evidence& evidence) {
    Mirror mirror{origin, evidence.original};
    for (auto further = originals_.find(mirror.original); further != originals_.end();
         further = originals_.find(mirror.original)) {
        mirror.original = further->second;
    }
    const auto home = page_at(origin, "/");
    const auto other_home = page_at(mirror.original, "/");
    if (mirror.original == origin || (home && other_home && !show_the_same(*home, *other_home))) {
        evidence.matches = never_proved;
        return std::nullopt;
    }
    mirrors_table.save(workspace_.database(), mirror);
    originals_.emplace(origin, mirror.original);
    evidence_.erase(origin);
    return found_.emplace_back(std::move(mirror));
}

bool Mirrors::has_twin(const Url& url) const {
    auto original = originals_.empty() ? originals_.end() : originals_.find(url.origin());
    for (; original != originals_.end(); original = originals_.find(original->second)) {
        if (frontier_.has_queued(key_of(fmt::format("{}{}", original->second, url.target())))) {
            return true;
        }
    }
    return false;
}

}  // namespace amble::traps
