#include "jobs/audit/notices.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace amble::audit {
namespace {

using Texts = std::vector<std::string>;

void add_early_end(Texts& texts, const Tally& tally, Ending ending) {
    if (ending != Ending::finished) {
        texts.push_back(
            fmt::format("The audit {}, so it covers only the {} read until then.",
                        ending == Ending::interrupted ? "was interrupted" : "reached --max-time",
                        counted(tally.pages, "page")));
    } else if (!tally.failure.empty()) {
        texts.push_back(fmt::format("The audit could not be completed: {}.", tally.failure));
    }
}

void add_caps_reached(Texts& texts, const Tally& tally, const AuditSettings& settings) {
    const Backlog::Unread& unread = tally.unread;
    if (unread.pages > 0 && settings.max_pages && tally.pages >= settings.max_pages) {
        texts.push_back(fmt::format(
            "The audit stopped at its cap of {}, and left at least {} unread. Raise --max-pages, "
            "or pass --max-pages none.",
            counted(*settings.max_pages, "page"), format_count(unread.pages)));
    }
    if (unread.deep_pages > 0) {
        texts.push_back(fmt::format("--max-depth left at least {} unread.",
                                    counted(unread.deep_pages, "page")));
    }
    if (unread.files > 0 && settings.max_assets && tally.files >= settings.max_assets) {
        texts.push_back(fmt::format(
            "The audit stopped at its cap of {}, and left {} unchecked. Raise --max-assets, or "
            "pass --max-pages none.",
            counted(*settings.max_assets, "file"), format_count(unread.files)));
    }
}

void add_other_gaps(Texts& texts, const Tally& tally, const AuditContext& audit) {
    for (const std::string& site : tally.left_sites) {
        texts.push_back(fmt::format("Not all of a host's URLs were checked: {}.", site));
    }
    if (!tally.exclusion.empty()) {
        texts.push_back(fmt::format("Not every page was read: {}.", tally.exclusion));
    }
    if (tally.unrendered > 0 && tally.failure.empty()) {
        texts.push_back(
            fmt::format("{} could not be rendered, and so only the HTML as served was "
                        "judged{} {}.",
                        counted(tally.unrendered, "page"),
                        tally.unrendered == 1 ? ":" : "; the first is", tally.first_unrendered));
    }
    if (audit.sitemaps_unread && !audit.stopped) {
        texts.emplace_back("Not every sitemap was read, so pages that only they list are missing.");
    }
}

void add_unmeasured_pages(Texts& texts, const Model& model) {
    const auto has_failed = [](const auto& each) { return !each.second.failure.empty(); };
    const auto first = std::ranges::find_if(model.measurements(), has_failed);
    if (first != model.measurements().end()) {
        const auto count =
            static_cast<std::uint64_t>(std::ranges::count_if(model.measurements(), has_failed));
        texts.push_back(fmt::format("{} of the sample could not be measured{} {} ({}).",
                                    counted(count, "page"), count == 1 ? ":" : "; the first is",
                                    model.href(first->first), first->second.failure));
    }
}

void add_map_gaps(Texts& texts, const RedirectMap& map) {
    if (map.bad_rows > 0) {
        texts.push_back(fmt::format(
            "{} of the redirect map could not be used in full{} {}.", counted(map.bad_rows, "row"),
            map.bad_rows == 1 ? ":" : "; the first is", map.warnings.front()));
    }
}

/// A chain that ends at a URL which was never requested has not been held against anything.
void add_unfollowed_redirects(Texts& texts, const Model& model, const Results& results) {
    std::vector<UrlId> ends;
    for (const UrlId id : model.ids()) {
        const UrlId end = results.redirects[id.value].end;
        if (model[id].listed && (end != id || model.redirect_map().contains(id)) &&
            !model.visit(end)) {
            ends.push_back(end);
        }
    }
    if (!ends.empty()) {
        const std::string_view reason = model.text(model[ends.front()].reason);
        const char* colon = reason.empty() ? "" : ": ";
        texts.push_back(fmt::format(
            "{} could not be followed to the end. {} was not requested{}{}. `amble "
            "export redirects` lists them.",
            counted(ends.size(), "listed URL"), model.href(ends.front()),
            model[ends.front()].fate == UrlState::disallowed ? ", since robots.txt has " : colon,
            reason));
    }
}

}  // namespace

std::vector<Notice> notices_on(const Tally& tally, Ending ending, const Model& model,
                               const Results& results, const AuditSettings& settings) {
    Texts warnings;
    add_early_end(warnings, tally, ending);
    add_caps_reached(warnings, tally, settings);
    add_other_gaps(warnings, tally, model.audit_context());
    std::ranges::copy(tally.login_warnings, std::back_inserter(warnings));
    add_unmeasured_pages(warnings, model);
    add_map_gaps(warnings, settings.redirects);
    add_unfollowed_redirects(warnings, model, results);
    std::vector<Notice> notices;
    for (std::string& text : warnings) {
        notices.push_back({Notice::Tone::warning, std::move(text)});
    }
    const auto inform = [&](std::string text) {
        notices.push_back({Notice::Tone::info, std::move(text)});
    };
    if (!settings.listed.empty()) {
        inform("Only the pages of --urls were read; their links were not followed.");
    }
    if (settings.robots_file) {
        inform("The rules of --robots-file stood in for the site's robots.txt.");
    }
    if (tally.not_modified > 0) {
        inform(fmt::format(
            "{} had not changed (304), so the stored copy was judged. After a change to the "
            "server's headers or compression, pass --refresh.",
            counted(tally.not_modified, "page")));
    }
    return notices;
}

}  // namespace amble::audit
