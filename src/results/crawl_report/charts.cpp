#include "results/crawl_report/charts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "base/markup/escape.hpp"
#include "base/text.hpp"

namespace amble::crawl_report {
namespace {

/// So that a short run's few columns are not as wide as the page.
constexpr std::size_t fewest_columns = 12;

double percent(std::uint64_t part, std::uint64_t whole) {
    return 100.0 * static_cast<double>(part) /
           static_cast<double>(std::max<std::uint64_t>(whole, 1));
}

std::uint64_t sum_of(const AnswerCounts& counts) {
    return std::reduce(counts.begin(), counts.end());
}

/// The least of 2, 4, 6, 8, 10, 20, 40 and so on that is at least `most`: its half is whole.
std::uint64_t axis_top(std::uint64_t most) {
    std::uint64_t step = 2;
    while (most > 5 * step) {
        step *= 10;
    }
    return std::max<std::uint64_t>((most + step - 1) / step, 1) * step;
}

std::string time_label(Time at, Duration step) {
    if (step < 1s) {
        return format_time(at).substr(11, 11);
    }
    if (step < 1min) {
        return format_time(at, "%H:%M:%S");
    }
    return format_time(at, step < 24h ? "%e %b %H:%M" : "%e %b %Y");
}

std::string column(std::size_t at, const AnswerCounts& counts, std::uint64_t top,
                   std::string_view when) {
    std::string tip(trim(when));
    std::string blocks;
    std::uint64_t below = 0;
    for (std::size_t kind = 0; kind < answer_kinds; ++kind) {
        if (counts[kind] > 0) {
            below += counts[kind];
            blocks +=
                fmt::format(R"(<rect class="{}" x="{}.1" y="{:.2f}" width=".8" height="{:.2f}"/>)",
                            tone_class(answer_tones[kind]), at, 100 - percent(below, top),
                            percent(counts[kind], top));
            tip += fmt::format("\n{}: {}", answer_labels[kind], format_count(counts[kind]));
        }
    }
    return blocks.empty() ? "" : fmt::format("<g><title>{}</title>{}</g>", tip, blocks);
}

std::string legend(const Timeline& timeline) {
    std::string keys;
    for (std::size_t kind = 0; kind < answer_kinds; ++kind) {
        std::uint64_t count = 0;
        for (const AnswerCounts& step : timeline.steps) {
            count += step[kind];
        }
        if (count > 0) {
            keys += fmt::format(R"(<li class="key {}">{} <span class="muted">{}</span></li>)",
                                tone_class(answer_tones[kind]), answer_labels[kind],
                                format_count(count));
        }
    }
    return keys;
}

}  // namespace

std::string_view tone_class(Tone tone) {
    constexpr auto names = std::to_array<std::string_view>(
        {"tone-info", "tone-good", "tone-note", "tone-warn", "tone-bad", "tone-plain"});
    return names.at(static_cast<std::size_t>(tone));
}

std::string bar(Tone tone, std::uint64_t part, std::uint64_t whole) {
    // A share too small to see would read as none.
    const double width = part == 0 ? 0 : std::max(percent(part, whole), 0.8);
    return fmt::format(R"(<svg class="bar {}" aria-hidden="true">)"
                       R"(<rect width="{:.1f}%" height="100%" rx="3"/></svg>)",
                       tone_class(tone), width);
}

std::string bar_chart(std::string_view title, std::string_view caption,
                      const std::vector<Share>& shares) {
    const std::uint64_t longest =
        shares.empty() ? 0 : std::ranges::max(shares, {}, &Share::count).count;
    if (longest == 0) {
        return {};
    }
    std::string rows;
    for (const Share& share : shares) {
        rows += fmt::format(
            R"(<li{}><span class="foreign">{}</span>{}<span class="number">{}</span></li>)",
            share.count == 0 ? R"( class="muted")" : "", escape_markup(share.label),
            bar(share.tone, share.count, longest), format_count(share.count));
    }
    return fmt::format(R"(<figure class="card padded chart"><figcaption><h3>{}</h3>)"
                       R"(<span class="small muted">{}</span></figcaption><ul>{}</ul></figure>)",
                       title, caption, rows);
}

std::string timeline_chart(const Timeline& timeline) {
    if (timeline.steps.empty()) {
        return {};
    }
    const std::uint64_t top = axis_top(sum_of(std::ranges::max(timeline.steps, {}, sum_of)));
    const std::size_t width =
        std::max(timeline.steps.size() + (timeline.steps.size() % 2), fewest_columns);
    const auto label = [&timeline](std::size_t at) {
        return time_label(timeline.start + (timeline.step * at), timeline.step);
    };
    std::string columns;
    for (std::size_t at = 0; at < timeline.steps.size(); ++at) {
        columns += column(at, timeline.steps[at], top, label(at));
    }
    return fmt::format(
        R"(<figure class="card padded timeline"><figcaption class="row spread">)"
        R"(<div><h3>Requests</h3>)"
        R"(<span class="small muted">In steps of {step}; times are UTC</span></div>)"
        R"(<ul class="row small">{legend}</ul></figcaption><div class="plot small muted">)"
        R"(<div class="y"><span>{top}</span><span>{half}</span><span>0</span></div>)"
        R"(<svg viewBox="0 0 {width} 100" preserveAspectRatio="none" role="img" )"
        R"(aria-label="Requests over time"><path d="M0 0H{width}M0 50H{width}M0 100H{width}"/>)"
        R"({columns}</svg><div class="x"><span>{first}</span><span>{middle}</span>)"
        R"(<span>{last}</span></div></div></figure>)",
        fmt::arg("step", format_duration(timeline.step)), fmt::arg("legend", legend(timeline)),
        fmt::arg("top", format_count(top)), fmt::arg("half", format_count(top / 2)),
        fmt::arg("width", width), fmt::arg("columns", columns), fmt::arg("first", label(0)),
        fmt::arg("middle", label(width / 2)), fmt::arg("last", label(width)));
}

}  // namespace amble::crawl_report
