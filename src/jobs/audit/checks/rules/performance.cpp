#include <algorithm>

#include "base/quantity.hpp"
#include "base/word_list.hpp"
#include "jobs/audit/checks/reading/response.hpp"
#include "jobs/audit/checks/reading/words.hpp"
#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

/// Pages that were slow beside the audit's other requests, and were not asked for again, count only
/// if all of the sample were slow alone too.
void note_slow_pages(const Site& site, SiteNotes& notes) {
    const std::map<UrlId, Duration>& alone = site.model().times_alone();
    const auto limit_of = [&](UrlId id) {
        return Duration(notes.limit(id, Limit::first_byte_max));
    };
    const bool is_confirmed = !alone.empty() && std::ranges::all_of(alone, [&](const auto& each) {
        return each.second > limit_of(each.first);
    });
    for (const UrlId id : site.judged()) {
        const std::optional<Duration> wait = site.answer(id).first_byte;
        if (const auto again = alone.find(id); again != alone.end()) {
            if (again->second > limit_of(id)) {
                notes.at(id).add("Asked for alone, its first byte came after {}, over {}.",
                                 format_duration(again->second), format_duration(limit_of(id)));
            }
        } else if (is_confirmed && site.model().page(id) && wait > limit_of(id)) {
            notes.at(id).add(
                "The first byte came after {}, over {}. A sample of such pages was slow too when "
                "asked for alone.",
                format_duration(*wait), format_duration(limit_of(id)));
        }
    }
}

constexpr Rule response_slow{
    .id = "response-slow",
    .severity = Severity::warning,
    .title = "Server is slow to answer",
    .when =
        "A page's first byte comes late, and a sample of up to five such pages is slow too when "
        "each is asked for alone.",
    .why = "Nothing can be shown until the first byte comes, and crawlers visit slow sites less.",
    .fix = "Cache the page, or find what the server waits for, such as a database query.",
    .subject = Subject::timing,
    .on_site = note_slow_pages,
};

constexpr Rule html_large{
    .id = "html-large",
    .severity = Severity::warning,
    .title = "HTML is very large",
    .when = "A page's HTML has too many bytes once decompressed.",
    .why = "It is slow to load, and Googlebot reads only the first 2 MB.",
    .fix = "Move inline scripts, styles and data into files, or split the page.",
    .source = source::googlebot,
    .on_response =
        [](const Response& response, Notes& notes) {
            const Answer& answer = response.answer;
            if (const Bytes most{notes.limit(Limit::html_size_max)};
                answer.page && answer.decoded_size > most) {
                notes.add("The HTML is {}{}, over {}.", answer.truncated ? "at least " : "",
                          format_bytes(answer.decoded_size), format_bytes(most));
            }
        },
};

struct Weight {
    Bytes size;
    std::uint64_t requests = 0;
};

/// The weight of a page plus the files that a browser is sure to load, including CSS imports.
Weight weigh(const Site& site, UrlId page) {
    constexpr std::size_t most_sheets = 100;
    Weight weight{site.answer(page).size, 1};
    std::unordered_set<UrlId> counted{page};
    std::vector<UrlId> holders{page};
    for (std::size_t i = 0; i < std::min(holders.size(), most_sheets); ++i) {
        for (const PackedReference& used : site.visit(holders[i]).resources()) {
            const UrlId file = site.redirects(used.target).end;
            if (!used.traits.optional && counted.insert(file).second) {
                weight.size += std::min(site.answer(file).size, megabytes(1'000'000));
                ++weight.requests;
                if (used.kind == ReferenceKind::stylesheet) {
                    holders.push_back(file);
                }
            }
        }
    }
    return weight;
}

constexpr Rule page_heavy{
    .id = "page-heavy",
    .title = "Page is heavy with its files",
    .when = "A page and the files that it is sure to load take too many bytes or requests.",
    .why = "It is slow and costly on a mobile connection.",
    .fix = "Shrink images, load those below the fold lazily, and drop unused scripts.",
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            const Weight weight = site.model().page(id) ? weigh(site, id) : Weight{};
            const Weight most{{notes.limit(Limit::page_size_max)},
                              notes.limit(Limit::page_requests_max)};
            if (weight.size > most.size || weight.requests > most.requests) {
                notes.add("It takes at least {} in {}; the limits are {} and {}.",
                          format_bytes(weight.size), counted(weight.requests, "request"),
                          format_bytes(most.size), most.requests);
            }
        },
};

bool is_text(std::string_view type) {
    return type.starts_with("text/") || type.ends_with("+xml") || type.ends_with("json") ||
           type.ends_with("javascript") || type == "application/xml";
}

constexpr Rule text_uncompressed{
    .id = "text-uncompressed",
    .severity = Severity::warning,
    .title = "Text is sent uncompressed",
    .when =
        "A text file that is not tiny comes with no Content-Encoding, though amble offered some.",
    .why = "Compressed, it would be about a quarter of the size, and arrive sooner.",
    .fix = "Turn on gzip or Brotli for HTML, CSS, JavaScript, JSON and SVG in the server or CDN.",
    .fold = Fold::always,
    .on_response =
        [](const Response& response, Notes& notes) {
            const Answer& answer = response.answer;
            const std::string_view coding = response.header("content-encoding");
            if (response.is_ok() && is_text(answer.media_type) &&
                (coding.empty() || equals_ignoring_case(coding, "identity")) &&
                (answer.sniffed_type.empty() || is_text(answer.sniffed_type)) &&
                answer.decoded_size.count > notes.limit(Limit::uncompressed_size_max)) {
                notes.add("{} of {} came with no Content-Encoding.",
                          format_bytes(answer.decoded_size), answer.media_type);
            }
        },
};

/// How long a browser may use the response without asking again. Nothing if it does not say.
std::optional<Duration> cache_lifetime(const Response& response) {
    constexpr std::uint64_t longest_seconds = 1UL << 31U;
    const std::string control = lowercase(
        fmt::format("{}", fmt::join(response.fetched.head.find_all("cache-control"), ",")));
    const std::vector<std::string_view> directives = split(control, ",");
    if (std::ranges::any_of(directives, [](std::string_view each) {
            return is_one_of(each, "no-store no-cache");
        })) {
        return Duration::zero();
    }
    for (const std::string_view directive : directives) {
        if (const auto [name, value] = split_once(directive, '='); name == "max-age") {
            return std::chrono::seconds(
                std::min(parse_unsigned(trim(value)).value_or(0), longest_seconds));
        }
    }
    if (response.header("expires").empty()) {
        return std::nullopt;
    }
    const Time sent = parse_http_date(response.header("date")).value_or(response.answer.fetched_at);
    return std::max(parse_http_date(response.header("expires")).value_or(sent) - sent,
                    Duration::zero());
}

bool is_static(std::string_view type) {
    return type.starts_with("image/") || type.contains("font") || type == "text/css" ||
           type.ends_with("javascript") || type.starts_with("video/") || type.starts_with("audio/");
}

/// An image of one pixel counts visits or starts a task, and is meant to be asked for every time.
bool is_beacon(const Response& response) {
    const std::optional<ImageSize>& image = response.answer.image;
    return image && image->width == 1 && image->height == 1 &&
           cache_lifetime(response) == Duration::zero();
}

constexpr Rule asset_cache_short{
    .id = "asset-cache-short",
    .title = "File is not cached for long",
    .when =
        "An image, font, script, style sheet or media file has a short cache lifetime, or none.",
    .why = "Returning visitors ask for it again although it has not changed.",
    .fix = "Send Cache-Control with a long max-age, and change the file's name when it changes.",
    .weight = small_harm,
    .fold = Fold::always,
    .on_response =
        [](const Response& response, Notes& notes) {
            if (!response.is_ok() || !is_static(response.answer.media_type) ||
                is_beacon(response)) {
                return;
            }
            const std::optional<Duration> lifetime = cache_lifetime(response);
            if (!lifetime) {
                notes.add_for("no lifetime",
                              "Neither Cache-Control nor Expires gives it a lifetime.");
            } else if (*lifetime < Duration(notes.limit(Limit::cache_lifetime_min))) {
                notes.add_for(
                    "short lifetime", "{}",
                    *lifetime == Duration::zero()
                        ? "Browsers may not reuse it without asking."
                        : fmt::format("It may be kept for only {}.", format_duration(*lifetime)));
            }
        },
};

constexpr Rule revalidation_unsupported{
    .id = "revalidation-unsupported",
    .title = "Unchanged content is sent again in full",
    .when =
        "A page or briefly cached file has no ETag or Last-Modified, or an unchanged page did not "
        "answer 304.",
    .why = "Browsers and crawlers cannot ask whether it changed, so they download it every time.",
    .fix = "Send ETag or Last-Modified, and answer 304 when they match.",
    .source = source::crawling_errors,
    .weight = slight_harm,
    .fold = Fold::always,
    .on_response =
        [](const Response& response, Notes& notes) {
            // A file that is cached for long is seldom asked for again.
            const bool is_asked_again =
                response.answer.page || (is_static(response.answer.media_type) &&
                                         cache_lifetime(response).value_or(Duration::zero()) < 24h);
            if (response.is_ok() && is_asked_again && !is_beacon(response) &&
                response.header("etag").empty() && response.header("last-modified").empty()) {
                notes.add_for("no validator", "There is no ETag and no Last-Modified.");
            }
        },
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            const Answer& answer = site.answer(id);
            const SavedPage* saved_page = site.model().saved_page(id);
            if (answer.status == 200 && answer.validator_ignored && saved_page &&
                saved_page->body_hash == answer.body_hash) {
                notes.add_for(
                    "no 304",
                    "It has not changed since the last audit, yet the answer was 200, not 304.");
            }
        },
};

constexpr Rule dom_large{
    .id = "dom-large",
    .title = "Page has very many or deeply nested elements",
    .when = "A page has too many elements, or too many levels of them.",
    .why = "Layout and scripts get slow, most of all on a phone.",
    .fix = "Remove wrappers, close every element, and split long lists over several pages.",
    .weight = small_harm,
    .on_response =
        [](const Response& response, Notes& notes) {
            if (response.seen && !response.seen->outline) {
                notes.add("Only its links were audited, because {}.", response.seen->refusal);
            }
        },
    .on_page =
        [](const Page& page, Notes& notes) {
            const std::vector<dom::Node>& elements = page.outline.elements();
            const std::uint32_t levels =
                std::ranges::max(elements, {}, &dom::Node::depth).depth() + 1;
            if (elements.size() > notes.limit(Limit::dom_nodes_max) ||
                levels > notes.limit(Limit::dom_depth_max)) {
                notes.add("{} on {}; the limits are {} and {}.",
                          counted(elements.size(), "element"), counted(levels, "level"),
                          format_count(notes.limit(Limit::dom_nodes_max)),
                          notes.limit(Limit::dom_depth_max));
            }
        },
};

}  // namespace

Family performance_rules() {
    return {"Performance",
            {&response_slow, &html_large, &page_heavy, &text_uncompressed, &asset_cache_short,
             &revalidation_unsupported, &dom_large}};
}

}  // namespace amble::audit
