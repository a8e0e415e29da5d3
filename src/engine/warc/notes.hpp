#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace amble::warc {

/// The WARC field that holds the notes on an exchange.
constexpr std::string_view notes_field = "Amble-Notes";

/// The names of notes. Archives store them, and docs/fsck.md says what each means.
namespace note {
constexpr std::string_view id = "id";
constexpr std::string_view run = "run";
constexpr std::string_view round = "round";
constexpr std::string_view commits = "commits";
constexpr std::string_view purpose = "for";
constexpr std::string_view earlier_tries = "tries";
constexpr std::string_view started_at = "at";
constexpr std::string_view took = "took";
constexpr std::string_view bytes = "bytes";
constexpr std::string_view error = "error";
constexpr std::string_view download = "download";
constexpr std::string_view credentials = "credentials";
constexpr std::string_view crawl_delay = "crawl-delay";
constexpr std::string_view back_off = "back-off";

// Only for a request that has no response record, which would otherwise hold these.
constexpr std::string_view method = "method";
constexpr std::string_view referrer = "referrer";
constexpr std::string_view status = "status";
constexpr std::string_view media_type = "type";

// Notes that particular jobs add.
constexpr std::string_view depth = "depth";
constexpr std::string_view hops = "hops";
constexpr std::string_view from_start = "start";
constexpr std::string_view linked = "linked";
constexpr std::string_view preferences = "wishes";
constexpr std::string_view use = "use";
constexpr std::string_view page = "page";
constexpr std::string_view source = "source";
constexpr std::string_view state = "state";
constexpr std::string_view listed_date = "date";
constexpr std::string_view lists = "lists";
constexpr std::string_view filter = "filter";
}  // namespace note

/// The fields of a `warcinfo` record that say what its run was asked to do.
namespace info {
constexpr std::string_view job = "amble-job";
constexpr std::string_view run = "amble-run";
constexpr std::string_view flag = "amble-flag";
constexpr std::string_view start = "amble-start";
constexpr std::string_view seed = "amble-seed";
constexpr std::string_view seeds_left_out = "amble-seeds-left-out";
}  // namespace info

/// What amble knew of an exchange beyond its HTTP, so that the archives can rebuild a lost
/// database. It is one line of ASCII: "id=7 run=1 for=page depth=2".
class Notes {
public:
    Notes() = default;
    explicit Notes(std::string line) : line_(std::move(line)) {}

    void add(std::string_view name, std::string_view value);
    void add(std::string_view name, std::int64_t number);
    /// Leaves out a 0, which is what readers assume.
    void add_nonzero(std::string_view name, std::int64_t number);

    std::vector<std::string> all(std::string_view name) const;
    /// Empty if there is none.
    std::string text(std::string_view name) const;
    std::optional<std::int64_t> number(std::string_view name) const;

    const std::string& line() const { return line_; }

private:
    std::string line_;
};

}  // namespace amble::warc
