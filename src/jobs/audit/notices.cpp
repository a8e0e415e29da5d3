#include "jobs/audit/notices.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace amble::audit {
namespace {

std::string why_it_ended_early(const Tally& tally, Ending ending) {
    if (ending != Ending::finished) {
        return fmt::format("The audit {}, so it covers only the {} read until then.",
                           ending == Ending::interrupted ? "was interrupted" : "reached --max-time",
                           counted(tally.pages, "page"));
    }
    if (!tally.failure.empty()) {
        return fmt::format("The audit could not be completed: {}.", tally.failure);
    }
    return {};
}

std::vector<std::string> caps_reached(const Tally& tally, const AuditSettings& settings) {
    const Backlog::Unread& unread = tally.unread;
    std::vector<std::string> texts;
    if (unread.pages > 0 && tally.pages == settings.max_pages) {
        texts.push_back(fmt::format(
            "The audit stopped at its cap of {}, and left at least {} unread. Raise --max-pages, "
            "or pass --max-pages none.",
            counted(tally.pages, "page"), format_count(unread.pages)));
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
    return texts;
}

std::vector<std::string> other_gaps(const Tally& tally, const Circumstances& audit) {
    std::vector<std::string> texts;
    texts.reserve(tally.left_sites.size());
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
    return texts;
}

std::vector<std::string> circumstances(const Tally& tally, const AuditSettings& settings) {
    std::vector<std::string> texts;
    if (!settings.listed.empty()) {
        texts.emplace_back("Only the pages of --urls were read; their links were not followed.");
    }
    if (settings.robots_file) {
        texts.emplace_back("The rules of --robots-file stood in for the site's robots.txt.");
    }
    if (tally.not_modified > 0) {
        texts.push_back(fmt::format(
            "{} had not changed (304), so the stored copy was judged. After a change to the "
            "server's headers or compression, pass --refresh.",
            counted(tally.not_modified, "page")));
    }
    return texts;
}

}  // namespace

std::vector<Notice> notices_on(const Tally& tally, Ending ending, const Circumstances& audit,
                               const AuditSettings& settings) {
    std::vector<Notice> notices;
    const auto add = [&](Notice::Tone tone, std::vector<std::string> texts) {
        for (std::string& text : texts) {
            if (!text.empty()) {
                notices.push_back({tone, std::move(text)});
            }
        }
    };
    add(Notice::Tone::warning, {why_it_ended_early(tally, ending)});
    add(Notice::Tone::warning, caps_reached(tally, settings));
    add(Notice::Tone::warning, other_gaps(tally, audit));
    add(Notice::Tone::info, circumstances(tally, settings));
    return notices;
}

}  // namespace amble::audit
