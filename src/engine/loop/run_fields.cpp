#include "engine/loop/run_fields.hpp"

#include "base/text.hpp"
#include "engine/warc/notes.hpp"

namespace amble {
namespace {

/// Each archive repeats them, so a long seed list is cut short.
constexpr Bytes most_for_starts = kibibytes(256);

}  // namespace

void describe_run(std::vector<Header>& fields, RunId run, const Settings& settings) {
    const auto add = [&fields](std::string_view name, std::string_view value) {
        fields.push_back({std::string(name), std::string(value)});
    };
    add(warc::info::run, std::to_string(run.value));
    const std::string flags = settings.config.describe(Option::archived);
    for (const std::string_view line : split(flags, "\n")) {
        add(warc::info::flag, line);
    }
    Bytes used;
    std::size_t left = settings.starts.size();
    for (auto start = settings.starts.begin(); left > 0 && used < most_for_starts; ++start) {
        add(start->is_named ? warc::info::start : warc::info::seed, start->to_string());
        used += size_of(fields.back().value);
        --left;
    }
    if (left > 0) {
        add(warc::info::seeds_left_out, std::to_string(left));
    }
}

}  // namespace amble
