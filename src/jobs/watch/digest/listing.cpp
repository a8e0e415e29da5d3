#include "jobs/watch/digest/listing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/markup/escape.hpp"
#include "base/text.hpp"
#include "formats/diff/terminal.hpp"
#include "jobs/watch/digest/outline.hpp"
#include "jobs/watch/digest/wording.hpp"

namespace amble {
namespace {

constexpr std::size_t longest_listed_url = 600;
constexpr std::size_t longest_title = 160;
constexpr std::size_t longest_detail = 400;
constexpr std::size_t most_rows_of_a_new_page = 4;

Listing::Link link_to(std::string_view url) {
    std::string text = wording::line(url, longest_listed_url);
    return {text == url && is_safe_link(url) ? text : "", text};
}

std::string and_more(std::uint64_t total, std::size_t shown) {
    return shown > 0 && total > shown ? fmt::format("and {} more", format_count(total - shown))
                                      : "";
}

void show_diff(Listing::Item& item, const diff::Diff& whole, const ExcerptLimits& limits) {
    Excerpt excerpt = excerpt_of(whole, limits);
    item.diff = std::move(excerpt.diff);
    if (!item.diff.empty() && excerpt.more_rows > 0) {
        item.diff_note = fmt::format("and {}", counted(excerpt.more_rows, "more changed line"));
    }
}

std::string_view heading_for(ChangeKind kind) {
    constexpr auto headings = std::to_array<std::string_view>(
        {"Added", "Changed", "Removed from the sitemaps", "Gone", "Moved"});
    return headings.at(static_cast<std::size_t>(kind));
}

class Lister {
public:
    Lister(const Digest& digest, const Outline& outline, const ListingLimits& limits)
        : digest_(digest), outline_(outline), limits_(limits) {}

    std::vector<Listing::Section> run() && {
        for (const ChangeKind kind : change_kinds) {
            add_changes(kind);
        }
        add_section("Shared edits", outline_.shared, outline_.shared.size());
        add_section("Could not be watched", digest_.problems, digest_.problems.size());
        if (!digest_.problems.empty()) {
            sections_.back().is_warning = true;
        }
        return std::move(sections_);
    }

private:
    template <class Source>
    void add_section(std::string_view heading, const std::vector<Source>& sources,
                     std::uint64_t total) {
        if (total == 0) {
            return;
        }
        Listing::Section section{.heading = fmt::format("{} ({})", heading, format_count(total))};
        for (std::size_t i = 0; i < std::min(sources.size(), limits_.items_a_section); ++i) {
            section.items.push_back(item_for(sources[i]));
        }
        section.more_items = and_more(total, section.items.size());
        sections_.push_back(std::move(section));
    }

    void add_changes(ChangeKind kind) {
        std::vector<const Outline::Entry*> entries;
        std::uint64_t covered = 0;
        for (const Outline::Entry& entry : outline_.entries) {
            if (entry.change->kind == kind && entry.is_covered()) {
                ++covered;
            } else if (entry.change->kind == kind) {
                entries.push_back(&entry);
            }
        }
        add_section(heading_for(kind), entries, digest_.change_count(kind) - covered);
    }

    Listing::Item item_for(const WatchProblem& problem) const {
        Listing::Item item{
            .label = fmt::format("{}: {}", wording::line(problem.site, longest_title),
                                 wording::problem(problem)),
            .detail = wording::line(problem.detail, longest_detail),
        };
        for (std::size_t i = 0; i < std::min(problem.examples.size(), limits_.links_an_item); ++i) {
            item.links.push_back(link_to(problem.examples[i]));
        }
        item.more_links = and_more(problem.count, item.links.size());
        return item;
    }

    Listing::Item item_for(const diff::SharedEdit& edit) const {
        Listing::Item item{.label = "The same edit on " + counted(edit.pages.size(), "page")};
        for (std::size_t i = 0; i < std::min(edit.pages.size(), limits_.links_an_item); ++i) {
            item.links.push_back(link_to(outline_.entries[edit.pages[i]].change->url));
        }
        item.more_links = and_more(edit.pages.size(), item.links.size());
        ExcerptLimits limits = limits_.diffs;
        limits.rows = std::max<std::size_t>(limits.rows, 1);
        show_diff(item, edit.example, limits);
        return item;
    }

    Listing::Item item_for(const Outline::Entry* entry) const {
        const PageChange& change = *entry->change;
        Listing::Item item{.label = wording::line(change.title, longest_title),
                           .links = {link_to(change.url)},
                           .moved_to = link_to(change.moved_to)};
        if (change.kind == ChangeKind::changed && change.diff.empty()) {
            item.diff_note = "it differs, with no text to show";
        }
        ExcerptLimits limits = limits_.diffs;
        if (change.kind == ChangeKind::added) {
            limits.rows = std::min(limits.rows, most_rows_of_a_new_page);
        }
        show_diff(item, entry->own, limits);
        return item;
    }

    const Digest& digest_;
    const Outline& outline_;
    const ListingLimits& limits_;
    std::vector<Listing::Section> sections_;
};

/// Drops detail before it drops items, since which pages changed matters most.
ListingLimits narrower(ListingLimits limits) {
    constexpr std::size_t few = 5;
    const bool rows_go = limits.diffs.rows > 2 || limits.items_a_section <= few;
    if (limits.diffs.rows > 0 && rows_go) {
        limits.diffs.rows /= 2;
        limits.diffs.edits_a_line = std::max<std::size_t>(limits.diffs.edits_a_line / 2, 2);
    } else {
        limits.items_a_section = limits.items_a_section * 2 / 3;
        limits.links_an_item = std::min(limits.links_an_item, limits.items_a_section);
    }
    return limits;
}

}  // namespace

std::string Listing::Item::diff_text(bool colored) const {
    std::string text;
    std::string_view heading;
    for (const diff::Hunk& hunk : diff) {
        if (std::exchange(heading, hunk.heading) != hunk.heading) {
            text += heading.empty() ? "…\n" : fmt::format("§ {}\n", printable(heading));
        }
        const std::string with_numbers = diff::for_terminal({hunk}, {.colour = colored});
        text += split_once(with_numbers, '\n').second;
    }
    return text;
}

std::string render_within(Bytes most, const Digest& digest, ListingLimits widest,
                          const std::function<std::string(const Listing&)>& render) {
    const Outline outline = outline_of(digest);
    Listing listing{headline(digest), wording::visit_facts(digest), {}, wording::notes(digest)};
    for (ListingLimits limits = widest;; limits = narrower(limits)) {
        listing.sections = Lister(digest, outline, limits).run();
        std::string text = render(listing);
        if (size_of(text) <= most || limits.items_a_section == 0) {
            return text;
        }
    }
}

}  // namespace amble
