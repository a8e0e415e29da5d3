#include <algorithm>
#include <unordered_map>

#include "base/word_list.hpp"
#include "formats/url/percent.hpp"
#include "jobs/audit/checks/reading/language.hpp"
#include "jobs/audit/checks/reading/response.hpp"
#include "jobs/audit/checks/reading/words.hpp"
#include "jobs/audit/checks/rules/rule.hpp"

namespace amble::audit {
namespace {

/// Adds a note for the first segment of the decoded path that has a byte which `is_odd`. The
/// folder above it is the cause, so that all the pages that are named alike are grouped.
template <class IsOdd>
void note_segment(const Page& page, Notes& notes, std::string_view what, IsOdd is_odd) {
    for (const std::string_view written : split(page.response.url.path(), "/")) {
        if (const std::string segment = percent_decode(written);
            std::ranges::any_of(segment, is_odd)) {
            const std::string_view path = page.response.url.path();
            const std::string_view folder(path.begin(), written.begin());
            notes.add_for(folder, "The path has {} in {}.", what, in_quotes(segment));
            return;
        }
    }
}

constexpr Rule url_long{
    .id = "url-long",
    .title = "Address is long",
    .when = "A page's whole URL has too many characters, once percent-escapes are decoded.",
    .why = "Long addresses are hard to read and share, and get cut short in messages.",
    .fix = "Use shorter names for new pages. Redirect any address that you change.",
    .weight = slight_harm,
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            const std::size_t length = count_characters(percent_decode(page.response.url.href()));
            if (length > notes.limit(Limit::url_max)) {
                notes.add("{} characters, over {}.", length, notes.limit(Limit::url_max));
            }
        },
};

constexpr Rule url_uppercase{
    .id = "url-uppercase",
    .title = "Address has capital letters",
    .when = "A page's path has a letter from A to Z. The digits of percent-escapes do not count.",
    .why = "Paths are case-sensitive, so a retyped address misses the page or makes a copy of it.",
    .fix = "Use lower case for new pages. Redirect any address that you change.",
    .source = source::url_structure,
    .weight = slight_harm,
    .fold = Fold::when_common,
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            note_segment(page, notes, "a capital letter", [](char c) { return to_lower(c) != c; });
        },
};

constexpr Rule url_underscore{
    .id = "url-underscore",
    .title = "Address has underscores",
    .when = "A page's path has an underscore.",
    .why = "Search engines part words at a hyphen, but may not at an underscore.",
    .fix = "Use hyphens for new pages. Redirect any address that you change.",
    .source = source::url_structure,
    .weight = slight_harm,
    .fold = Fold::when_common,
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            note_segment(page, notes, "an underscore", [](char c) { return c == '_'; });
        },
};

constexpr Rule url_space{
    .id = "url-space",
    .severity = Severity::warning,
    .title = "Address has spaces",
    .when = "A page's path has a space, escaped or not.",
    .why = "The address breaks where it is pasted into a message or a document.",
    .fix = "Use hyphens in place of spaces, and redirect the old address.",
    .on_page =
        [](const Page& page, Notes& notes) {
            note_segment(page, notes, "a space", [](char c) { return c == ' '; });
        },
};

constexpr Rule url_non_ascii{
    .id = "url-non-ascii",
    .title = "Address has characters outside ASCII",
    .when =
        "The path of a page in English has a character outside ASCII. Google advises addresses in "
        "the readers' own language.",
    .why = "Some programs show them as long runs of percent signs.",
    .fix = "Make sure that links encode them as UTF-8, or use plain letters.",
    .source = source::url_structure,
    .weight = slight_harm,
    .fold = Fold::when_common,
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            if (!page.facts.language.empty() && primary_language(page.facts.language) != "en") {
                return;
            }
            note_segment(page, notes, "a character outside ASCII",
                         [](char c) { return static_cast<unsigned char>(c) >= 0x80; });
        },
};

constexpr Rule url_double_slash{
    .id = "url-double-slash",
    .severity = Severity::warning,
    .title = "Address has a doubled slash",
    .when = "A page's path has two slashes in a row.",
    .why = "It is mostly a slip in joining paths, and makes a second copy of the page.",
    .fix = "Correct the links that lead here, and redirect to the address with one slash.",
    .on_page =
        [](const Page& page, Notes& notes) {
            if (const std::string_view path = page.response.url.path(); path.contains("//")) {
                notes.add("The path {} has an empty segment.", in_quotes(path));
            }
        },
};

constexpr Rule url_repeated_segment{
    .id = "url-repeated-segment",
    .severity = Severity::warning,
    .title = "Address repeats a segment",
    .when = "The same segment comes again and again in a page's path.",
    .why = "A relative link that adds to the path each time can make endless copies of a page.",
    .fix = "Start the faulty link with a slash, and answer 404 for such paths.",
    .source = source::url_structure,
    .on_page =
        [](const Page& page, Notes& notes) {
            const std::vector<std::string_view> segments = split(page.response.url.path(), "/");
            std::unordered_map<std::string_view, std::uint64_t> counts;
            for (const std::string_view segment : segments) {
                ++counts[segment];
            }
            for (const std::string_view segment : segments) {
                if (counts[segment] >=
                    std::max<std::uint64_t>(2, notes.limit(Limit::segment_repeats))) {
                    notes.add_for(segment, "{} occurs {} times in the path.", in_quotes(segment),
                                  counts[segment]);
                }
            }
        },
};

/// The name of the first parameter that tracks a campaign or a session, or nothing.
std::string tracking_parameter(const Url& url) {
    if (url.path().contains(';') && lowercase(url.path()).contains(";jsessionid=")) {
        return "jsessionid";
    }
    for (const std::string_view parameter : split(url.query().value_or(""), "&;")) {
        const auto [written, value] = split_once(parameter, '=');
        std::string name = lowercase(written);
        // A short "sid" is more often a story's or a section's number.
        if (name.starts_with("utm_") || name.starts_with("aspsessionid") ||
            (name == "sid" && value.size() >= 16) ||
            is_one_of(name,
                      "gclid gbraid wbraid dclid fbclid msclkid _ga _gl phpsessid jsessionid "
                      "sessionid session_id sessid oscsid zenid cftoken")) {
            return name;
        }
    }
    return {};
}

constexpr Rule url_tracking_parameter{
    .id = "url-tracking-parameter",
    .severity = Severity::warning,
    .title = "Link within the site carries tracking",
    .when =
        "A link to a URL of the site has a campaign, click or session parameter, such as "
        "utm_source.",
    .why =
        "It makes a copy of the target, and overwrites where analytics says the visitor came from.",
    .fix = "Remove campaign and session parameters from internal links.",
    .source = source::url_structure,
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const Reference& each : page.response.references) {
                if (!page.response.leads_within_site(each)) {
                    continue;
                }
                // The value is left out of the cause, since a session id changes with every audit.
                if (const std::string name = tracking_parameter(*each.url); !name.empty()) {
                    notes.add_for(
                        fmt::format("{} {}", split_once(each.url->path(), ';').first, name),
                        "The link to {} carries {}.", each.address(), name);
                }
            }
        },
};

bool holds_a_search(std::string_view path, std::string_view parameter) {
    return is_one_of(parameter,
                     "q s query search keyword keywords search_query searchterm search_term "
                     "searchword") ||
           (lowercase(path).contains("search") &&
            is_one_of(parameter, "term terms text k key keys"));
}

constexpr Rule url_search_indexable{
    .id = "url-search-indexable",
    .title = "Search results can be indexed",
    .when = "An indexable page has a search in its URL, such as ?q=tea.",
    .why = "They are endless and thin, and let anyone put words of their choice on your site.",
    .fix = "Mark the site's search result pages noindex.",
    .source = source::url_structure,
    .only_indexable = true,
    .on_page =
        [](const Page& page, Notes& notes) {
            const Url& url = page.response.url;
            for (const std::string_view parameter : split(url.query().value_or(""), "&")) {
                const auto [name, value] = split_once(parameter, '=');
                if (!value.empty() && holds_a_search(url.path(), lowercase(name))) {
                    notes.add_for(url.path(), "The parameter {} holds a search.", in_quotes(name));
                }
            }
            if (url.path().starts_with("/search/") &&
                lowercase(page.seen.title).contains("results")) {
                notes.add_for("/search/", "It is under /search/, with the title {}.",
                              in_quotes(page.seen.title));
            }
        },
};

}  // namespace

Family url_rules() {
    return {
        "URL form",
        {&url_long, &url_uppercase, &url_underscore, &url_space, &url_non_ascii, &url_double_slash,
         &url_repeated_segment, &url_tracking_parameter, &url_search_indexable}};
}

}  // namespace amble::audit
