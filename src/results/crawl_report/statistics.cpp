#include "results/crawl_report/statistics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.hpp"
#include "engine/store/queued_urls.hpp"
#include "engine/store/request_log.hpp"
#include "engine/store/site_rows.hpp"
#include "results/export/language.hpp"
#include "results/export/page_text.hpp"

namespace amble::crawl_report {
namespace {

constexpr std::size_t most_shares = 7;
constexpr std::size_t most_sampled_pages = 2000;
constexpr std::int64_t most_steps = 72;

constexpr auto step_choices =
    std::to_array<Duration>({10ms, 20ms, 50ms,  100ms, 200ms, 500ms, 1s, 2s,  5s,  10s,  30s, 1min,
                             2min, 5min, 10min, 30min, 1h,    2h,    6h, 12h, 24h, 168h, 720h});
constexpr auto size_edges = std::to_array<Bytes>(
    {kilobytes(3), kilobytes(10), kilobytes(30), kilobytes(100), kilobytes(300), megabytes(1)});
constexpr auto wait_edges = std::to_array<Duration>({30ms, 100ms, 300ms, 1s, 3s, 10s});

using Tally = std::map<std::string, std::uint64_t, std::less<>>;

/// Largest first, with the rest as one.
std::vector<Share> largest_of(const Tally& tally) {
    std::vector<Share> shares;
    for (const auto& [label, count] : tally) {
        shares.push_back({label, count, label == "Unknown" ? Tone::plain : Tone::info});
    }
    std::ranges::stable_sort(shares, std::greater<>(), &Share::count);
    while (shares.size() > most_shares) {
        const std::uint64_t last = shares.back().count;
        shares.pop_back();
        shares.back() = {"Others", shares.back().count + last, Tone::plain};
    }
    return shares;
}

/// An empty share for what lies below, between and above the edges.
template <class Edges, class Format>
std::vector<Share> ranges_of(const Edges& edges, Format format) {
    std::vector<Share> shares{{"Under " + format(edges.front())}};
    for (std::size_t at = 1; at < edges.size(); ++at) {
        shares.push_back({fmt::format("{} to {}", format(edges[at - 1]), format(edges[at]))});
    }
    shares.push_back({format(edges.back()) + " or more"});
    return shares;
}

template <class Edges>
void count_in_range(std::vector<Share>& shares, const Edges& edges,
                    typename Edges::value_type value, std::uint64_t count = 1) {
    shares.at(static_cast<std::size_t>(std::ranges::upper_bound(edges, value) - edges.begin()))
        .count += count;
}

void count_depth(std::vector<Share>& depths, int depth) {
    if (depth < 0) {
        return;
    }
    const std::size_t at = std::min(static_cast<std::size_t>(depth), most_shares - 1);
    while (depths.size() <= at) {
        const std::size_t next = depths.size();
        const std::string_view more = next == most_shares - 1 ? " or more" : "";
        depths.push_back({next == 0 ? "Start pages" : counted(next, "link").append(more)});
    }
    ++depths[at].count;
}

void count_languages(Workspace& workspace, const std::vector<PageId>& served,
                     Statistics& statistics) {
    Tally languages;
    const std::size_t sampled = std::min(served.size(), most_sampled_pages);
    for (std::size_t at = 0; at < sampled; ++at) {
        const auto page = find_page(workspace.database(), served[at * served.size() / sampled]);
        // An archive that was moved away makes the sample smaller.
        if (const auto found = read_page_text(workspace, page.value(), TextPart::visible);
            found && *found) {
            const std::string code = (*found)->language();
            ++languages[code.empty() ? "Unknown" : language_name(code)];
            ++statistics.language_sample;
        }
    }
    statistics.languages = largest_of(languages);
}

/// How many pages have their body in each record.
using PagesByRecord = std::map<std::pair<ArchiveId, Bytes>, std::uint64_t>;

PagesByRecord count_pages(Workspace& workspace, const UrlFilter& url_filter,
                          Statistics& statistics) {
    PagesByRecord records;
    for (std::size_t kind = 0; kind < answer_kinds; ++kind) {
        statistics.answers.push_back({std::string(answer_labels[kind]), 0, answer_tones[kind]});
    }
    Tally types;
    Tally preferences;
    std::vector<PageId> served;
    each_page(workspace.database(), [&](const PageRow& page) {
        if (!url_filter.passes_url(page.url)) {
            return;
        }
        if (page.is_asset) {
            const bool is_kept = page.was_served() && page.notes.shortfall != Shortfall::dropped;
            statistics.files += is_kept ? 1 : 0;
            return;
        }
        const std::size_t answer = answer_of(page.status, page.bot_check);
        SiteFigures& site = statistics.sites.at(page.site.value);
        ++statistics.pages;
        ++statistics.answers[answer].count;
        ++site.pages;
        count_depth(statistics.depths, page.depth);
        for (const std::string_view preference : page.preferences.names()) {
            ++preferences[std::string(preference)];
        }
        if (answer == static_cast<std::size_t>(Answer::served)) {
            ++site.served;
            ++types[page.content_type.empty() ? "Unknown" : shortened(page.content_type, 60)];
        }
        if (is_served_page(page)) {
            served.push_back(page.id);
            records[{page.place->archive, page.place->offset}] +=
                page.notes.shortfall == Shortfall::dropped ? 0 : 1;
        }
    });
    statistics.served = served.size();
    statistics.media_types = largest_of(types);
    statistics.preferences = largest_of(preferences);
    count_languages(workspace, served, statistics);
    return records;
}

Timeline timeline_for(Time first, Time last) {
    const auto* fitting = std::ranges::find_if(
        step_choices, [&](Duration step) { return (last - first) / step < most_steps; });
    const Duration step = fitting == step_choices.end() ? step_choices.back() : *fitting;
    const Time start = first - (first.time_since_epoch() % step);
    return {start, step,
            std::vector<AnswerCounts>(static_cast<std::size_t>((last - start) / step) + 1)};
}

void count_requests(sql::Database& database, const UrlFilter& url_filter,
                    const PagesByRecord& pages, Statistics& statistics) {
    statistics.sizes = ranges_of(size_edges, format_bytes);
    statistics.waits = ranges_of(wait_edges, format_duration);
    std::vector<std::pair<Time, std::size_t>> answers;
    each_request(database, [&](const RequestRow& request) {
        if (const auto held = request.place
                                  ? pages.find({request.place->archive, request.place->offset})
                                  : pages.end();
            held != pages.end()) {
            count_in_range(statistics.sizes, size_edges, request.bytes, held->second);
        }
        if (!url_filter.passes_url(request.url)) {
            return;
        }
        statistics.received += request.bytes;
        statistics.sites.at(request.site.value).received += request.bytes;
        answers.emplace_back(request.started_at, answer_of(request));
        if (request.status) {
            count_in_range(statistics.waits, wait_edges, request.ended_at - request.started_at);
        }
    });
    statistics.requests = answers.size();
    if (answers.empty()) {
        return;
    }
    statistics.first_request_at = std::ranges::min(answers).first;
    statistics.last_request_at = std::ranges::max(answers).first;
    Timeline& timeline = statistics.timeline;
    timeline = timeline_for(statistics.first_request_at, statistics.last_request_at);
    for (const auto& [at, answer] : answers) {
        ++timeline.steps.at(
            static_cast<std::size_t>((at - timeline.start) / timeline.step))[answer];
    }
}

}  // namespace

std::size_t answer_of(std::optional<int> status, bool is_bot_check) {
    Answer answer = Answer::refused;
    if (is_bot_check) {
        answer = Answer::refused;
    } else if (!status || *status >= 500) {
        answer = Answer::failed;
    } else if (*status < 300 || *status == 304) {
        answer = Answer::served;
    } else if (*status < 400) {
        answer = Answer::redirected;
    } else if (*status == 404 || *status == 410) {
        answer = Answer::missing;
    }
    return static_cast<std::size_t>(answer);
}

std::size_t answer_of(const RequestRow& request) {
    // A missing robots.txt is a site's way of saying yes.
    const bool has_no_rules = request.purpose == "robots" && request.status == 404;
    return answer_of(has_no_rules ? 200 : request.status, false);
}

std::string Statistics::subject() const {
    return sites.size() == 1 ? sites.front().name : counted(sites.size(), "site");
}

Statistics gather_statistics(Workspace& workspace, const UrlFilter& url_filter) {
    Statistics statistics{.job = workspace.job()};
    // What a job without a frontier has queued is gone when its run ends.
    const bool keeps_queue = has_queued_batches(workspace.database());
    for (SiteRow& row : load_sites(workspace.database())) {
        const bool passes = url_filter.passes_site(row.name);
        statistics.queued += passes && keeps_queue ? row.queued : 0;
        statistics.sites.push_back({.name = std::move(row.name),
                                    .queued = keeps_queue ? row.queued : 0,
                                    .reason = passes ? std::move(row.reason) : ""});
    }
    const PagesByRecord pages = count_pages(workspace, url_filter, statistics);
    count_requests(workspace.database(), url_filter, pages, statistics);
    std::vector<SiteFigures>& sites = statistics.sites;
    std::erase_if(sites,
                  [](const SiteFigures& site) { return site.pages == 0 && site.reason.empty(); });
    std::ranges::stable_sort(sites, std::greater<>(), &SiteFigures::pages);
    return statistics;
}

}  // namespace amble::crawl_report
