#include "jobs/watch/replay/listing_replay.hpp"

#include <deque>
#include <unordered_set>

#include "jobs/watch/page_recorder.hpp"
#include "jobs/watch/source.hpp"
#include "jobs/watch/visit_rows.hpp"

namespace amble::watch {

struct ListingReplay::Walk {
    const std::string& source_name;
    PageFilter filter;
    std::vector<std::string> sections;
    SitemapLedger ledger;
    PageList pages;
    /// Each with the index that named it.
    std::deque<std::pair<std::string, std::string>> waiting;
    std::unordered_set<const File*> read;
    /// The files that it met.
    std::unordered_set<SitemapId> met;
    bool is_whole = true;
};

void ListingReplay::take(const Exchange& sitemap) {
    const Reply& reply = sitemap.reply;
    const std::string& url = sitemap.url.href();
    listed_at_ = reply.ended_at;
    File& file = files_[url];
    if (reply.redirect) {
        file = {.target = reply.redirect->href()};
    } else if (sitemap.is_not_modified() && file.copy) {
        file.copy->freshen(reply.http.head);
    } else if (holds_the_page(reply) && reply.place &&
               !sitemap::read(reply.content(), sitemap.url, [](sitemap::Entry&&) {}).error) {
        file = {StoredCopy::of(sitemap.url, reply)};
    }
    const std::string source = source_name(sitemap.url);
    if (reply.is_success() || sitemap.is_not_modified()) {
        answered_.insert(source);
    }
    bool& has_root = asked_[source];
    if (sitemap.referrer.empty()) {
        if (!std::exchange(has_root, true)) {
            roots_[source].clear();
        }
        roots_[source].push_back(url);
    }
}

const ListingReplay::File* ListingReplay::resolve(const std::string& url) const {
    auto file = files_.find(url);
    for (std::size_t hops = 0; file != files_.end() && hops <= most_redirects; ++hops) {
        if (file->second.copy) {
            return &file->second;
        }
        file = files_.find(file->second.target);
    }
    return nullptr;
}

void ListingReplay::read(Walk& walk, const std::string& url, const std::string& parent) {
    const File* file = resolve(url);
    // Without a copy, one that a walk began with was a wrong guess.
    if (file ? !walk.read.insert(file).second : parent.empty()) {
        return;
    }
    SitemapLedger::Sitemap& row = walk.ledger.open(url, parent);
    walk.met.insert(row.id);
    if (!file) {
        row.owes_baseline = true;
        walk.is_whole = false;
        return;
    }
    const auto stored = or_throw(archives_.read(file->copy->place));
    const auto summary =
        sitemap::read(stored.content, Url::parse(file->copy->url), [&](sitemap::Entry&& entry) {
            const Url listed = std::move(entry.url).without_credentials();
            row.is_window = row.is_window || entry.news.has_value();
            if (entry.kind == sitemap::Entry::Kind::sitemap) {
                walk.waiting.emplace_back(listed.href(), url);
            } else if (source_name(listed) == walk.source_name) {
                // Whether it was reported as new is in the notes of its first request, if there was
                // one.
                walk.pages.note({.url = listed.href(),
                                 .date = entry.time,
                                 .sitemap = row.id,
                                 .is_quiet = true,
                                 .is_excluded = !walk.filter.urls.passes(listed.href()) ||
                                                !is_in_sections(listed, walk.sections)});
            }
        });
    walk.ledger.record(row, {.summary = summary, .copy = file->copy}, listed_at_);
}

bool ListingReplay::list(const std::string& name, const SourceRow& source, VisitId visit) {
    const auto roots = roots_.find(name);
    if (roots == roots_.end() || !asked_.contains(name)) {
        return false;
    }
    Walk walk{name,
              PageFilter::from_rules(source.filter_rules),
              sections_in(source.chosen_lists),
              {database_, source.id, false},
              {database_, source.id}};
    for (const std::string& root : roots->second) {
        walk.waiting.emplace_back(root, "");
    }
    for (; !walk.waiting.empty(); walk.waiting.pop_front()) {
        read(walk, walk.waiting.front().first, walk.waiting.front().second);
    }
    if (walk.read.empty()) {
        return false;
    }
    walk.ledger.close(false);
    walk.pages.save_new();
    walk.pages.save_changed();
    if (walk.is_whole && !source.chosen_lists.starts_with("urls\n")) {
        drop_unmentioned(walk, visit, source.chosen_lists.contains("typed "));
    }
    return true;
}

void ListingReplay::drop_unmentioned(Walk& walk, VisitId visit, bool has_typed_pages) {
    walk.pages.each_unmentioned([&](WatchedId id, SitemapId sitemap) {
        auto row = database_.query("SELECT url = '', parent FROM sitemaps WHERE id = ?", sitemap);
        row.next();
        // The page was read, but no archive has a sitemap that listed it.
        const bool was_unlisted = row.get<bool>(0) && !has_typed_pages;
        // A file that this visit did not ask for may yet list it.
        const bool was_removed =
            walk.met.contains(sitemap) || walk.met.contains(row.get<SitemapId>(1));
        const WatchedPage page = load_watched(database_, id);
        if (was_unlisted || was_removed) {
            walk.pages.unlist(id);
        }
        if (was_removed && !walk.ledger.is_window(sitemap) &&
            page.state != PageState::unannounced) {
            add_change(database_, visit, id,
                       {.url = page.url,
                        .kind = ChangeKind::removed,
                        .detected_at = listed_at_,
                        .previous_at = page.read_at,
                        .title = page.title,
                        .site = walk.source_name});
        }
    });
}

}  // namespace amble::watch
