#include "base/schedule/zone.hpp"

#include <cctz/time_zone.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>

#include "base/file.hpp"
#include "base/schedule/scan.hpp"
#include "base/text.hpp"

namespace amble {
namespace {

using std::chrono::floor;
using std::chrono::seconds;

std::optional<std::string> environment(const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets one.
    return value ? std::optional<std::string>(value) : std::nullopt;
}

Path database() {
    const auto folder = environment("TZDIR");
    return folder && !folder->empty() ? *folder : "/usr/share/zoneinfo";
}

std::optional<Path> entry_ignoring_case(const Path& folder, std::string_view name) {
    std::error_code not_a_folder;
    for (const auto& entry : std::filesystem::directory_iterator(folder, not_a_folder)) {
        if (equals_ignoring_case(entry.path().filename().native(), name)) {
            return entry.path().filename();
        }
    }
    return std::nullopt;
}

/// The database's own spelling. Only listed entries match, so ".." leads nowhere.
std::optional<std::string> find_in_database(std::string_view name) {
    Path found;
    for (const std::string_view part : split(name, "/")) {
        const auto entry = entry_ignoring_case(database() / found, part);
        if (!entry) {
            return std::nullopt;
        }
        found /= *entry;
    }
    return found.empty() ? std::nullopt : std::optional(found.string());
}

std::string remedy_for(std::string_view name) {
    if (!find_in_database("UTC")) {
        return "this system has no time zone database: install tzdata";
    }
    const std::string_view city = name.substr(name.rfind('/') + 1);
    for (const char* area :
         {"Africa", "America", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific"}) {
        if (const auto entry = entry_ignoring_case(database() / area, city)) {
            return fmt::format("did you mean {}/{}?", area, entry->native());
        }
    }
    return "use an IANA name such as Europe/Berlin; `timedatectl list-timezones` lists them";
}

/// "Europe/Berlin" if `file` is, or links to, that file of a database.
std::string name_of_file(const Path& file) {
    constexpr std::string_view marker = "zoneinfo/";
    std::error_code not_a_link;
    const Path target = std::filesystem::read_symlink(file, not_a_link);
    const std::string path = not_a_link || file.is_relative() ? file : target;
    if (const std::size_t at = path.find(marker); at != std::string::npos) {
        return path.substr(at + marker.size());
    }
    return file.is_relative() ? path : "local time";
}

}  // namespace

struct Zone::Rules {
    std::string name;
    cctz::time_zone zone;
};

Zone::Zone() : Zone(Rules{"UTC", cctz::utc_time_zone()}) {}

Zone::Zone(Rules rules) : rules_(std::make_shared<const Rules>(std::move(rules))) {}

Result<Zone> Zone::named(std::string_view name) {
    std::string wanted(trim(name));
    if (equals_ignoring_case(wanted, "Z") || equals_ignoring_case(wanted, "UTC")) {
        return Zone();
    }
    std::string_view rest = wanted;
    scan::take_word(rest, "UTC");
    if (const auto offset = scan::take_utc_offset(rest); offset && rest.empty()) {
        return Zone(Rules{wanted, cctz::fixed_time_zone(*offset)});
    }
    std::ranges::replace(wanted, ' ', '_');
    cctz::time_zone zone;
    if (const auto found = find_in_database(wanted); found && cctz::load_time_zone(*found, &zone)) {
        return Zone(Rules{*found, zone});
    }
    return bad_input(fmt::format("{} is not a time zone", in_quotes(name)), remedy_for(wanted));
}

Zone Zone::local() {
    const auto setting = environment("TZ");
    std::string file = setting.value_or("/etc/localtime");
    file.erase(0, file.starts_with(':') ? 1 : 0);
    cctz::time_zone zone;
    if (!file.empty() && cctz::load_time_zone(file, &zone)) {
        return Zone(Rules{name_of_file(file), zone});
    }
    // Only the C library reads rules that TZ spells out, as in "CET-1CEST,M3.5.0,M10.5.0/3".
    if (setting && !file.empty() && cctz::load_time_zone("libc:localtime", &zone)) {
        tzset();
        return Zone(Rules{"local time", zone});
    }
    return {};
}

const std::string& Zone::name() const {
    return rules_->name;
}

LocalTime Zone::to_local(Time time) const {
    return LocalTime(time.time_since_epoch() +
                     seconds(rules_->zone.lookup(floor<seconds>(time)).offset));
}

// cctz's own conversion ignores summer time when the rules are the C library's, so this one rests
// on `to_local` alone. It assumes that the clocks change at most once in two days.
Time Zone::to_time(LocalTime local) const {
    const auto by_offset_at = [&](Duration distance) {
        const Time probe(local.time_since_epoch() + distance);
        return probe - (to_local(probe) - local);
    };
    const Time by_old_offset = by_offset_at(-24h);
    if (to_local(by_old_offset) == local) {
        return by_old_offset;
    }
    Time early = by_offset_at(24h);
    if (to_local(early) == local) {
        return early;
    }
    Time late = by_old_offset;  // The clocks jump forward between the two.
    while (late - early > 1us) {
        const Time middle = early + ((late - early) / 2);
        (to_local(middle) < local ? early : late) = middle;
    }
    return late;
}

std::string Zone::format(Time time) const {
    return cctz::format("%Y-%m-%d %H:%M:%S %Z", floor<seconds>(time), rules_->zone);
}

}  // namespace amble
