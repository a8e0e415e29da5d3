#pragma once

#include <array>
#include <string>
#include <vector>

#include "engine/store/request_log.hpp"
#include "engine/store/workspace.hpp"
#include "results/export/url_filter.hpp"

namespace amble::crawl_report {

/// As web/base.css has them.
enum class Tone { info, good, note, warn, bad, plain };

struct Share {
    std::string label;
    std::uint64_t count = 0;
    Tone tone = Tone::info;
};

/// How a request went, in the order that charts stack them.
enum class Answer { served, redirected, missing, refused, failed };
constexpr std::size_t answer_kinds = 5;
using AnswerCounts = std::array<std::uint64_t, answer_kinds>;

/// An `Answer`, as an index. `status` is nothing if none came.
std::size_t answer_of(std::optional<int> status, bool is_bot_check);
std::size_t answer_of(const RequestRow& request);

constexpr std::array<std::string_view, answer_kinds> answer_labels{
    "Served", "Redirected", "Not found", "Refused", "Failed"};
constexpr std::array<Tone, answer_kinds> answer_tones{Tone::good, Tone::info, Tone::warn,
                                                      Tone::note, Tone::bad};

struct Timeline {
    Time start;
    Duration step{};
    /// The requests that began in each step.
    std::vector<AnswerCounts> steps;
};

struct SiteFigures {
    std::string name;
    std::uint64_t pages = 0;
    std::uint64_t served = 0;
    std::uint64_t queued = 0;
    Bytes received;
    /// Why the latest run left it, or empty.
    std::string reason;
};

struct Statistics {
    std::string job;
    Time first_request_at;
    Time last_request_at;
    std::uint64_t pages = 0;
    /// The documents and embeds that were kept.
    std::uint64_t files = 0;
    std::uint64_t queued = 0;
    std::uint64_t requests = 0;
    Bytes received;

    Timeline timeline;
    /// Most pages first.
    std::vector<SiteFigures> sites;
    // These count pages.
    std::vector<Share> answers;
    std::vector<Share> depths;
    std::vector<Share> sizes;
    std::vector<Share> media_types;
    std::vector<Share> preferences;
    /// Of an even sample of `language_sample` pages, since each has to be read.
    std::vector<Share> languages;
    std::uint64_t language_sample = 0;
    std::uint64_t served = 0;
    // This counts requests.
    std::vector<Share> waits;

    /// The one site, or how many there are.
    std::string subject() const;
};

Statistics gather_statistics(Workspace& workspace, const UrlFilter& url_filter = {});

std::string to_json(const Statistics& statistics, std::size_t dead_links);

}  // namespace amble::crawl_report
