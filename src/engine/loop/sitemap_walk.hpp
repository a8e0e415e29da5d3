#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "engine/loop/job_environment.hpp"
#include "engine/loop/stored_copy.hpp"
#include "formats/sitemap/reader.hpp"

namespace amble {

/// One file of a walk, and how reading it went.
struct SitemapFile {
    /// As it was named.
    Url url;
    /// The index that named it. Empty for one that the walk began with.
    std::string parent;
    int level = 1;
    /// One of the usual addresses.
    bool is_guess = false;

    /// After any redirects.
    Url found_at;
    /// The host on which the walk found this file, or the first index above it.
    std::string root_host;
    /// Of the last reply.
    std::optional<int> status;
    bool is_bot_check = false;
    std::optional<Refusal> refusal;
    sitemap::Summary summary;
    /// Why it may list more than was delivered, or empty.
    std::string fault;
    /// It redirects to a file that the walk has read already.
    bool is_repeat = false;
    /// Set if a 2xx or 304 gave a whole file.
    std::optional<StoredCopy> copy;

    /// A usual address that holds no sitemap, which is no fault of the site's.
    bool is_wrong_guess() const;
};

/// Is told of one file at a time. Only `page` is called on a worker thread.
class SitemapVisitor {
public:
    virtual ~SitemapVisitor() = default;

    /// Before the file is requested. A copy makes the request conditional, and is read on a 304.
    virtual std::optional<StoredCopy> begin(const SitemapFile& /*file*/) { return std::nullopt; }
    /// It may change only what the engine's thread leaves alone until `end`.
    virtual void page(const SitemapFile& file, sitemap::Entry&& entry) = 0;
    virtual void end(const SitemapFile& file) = 0;
    /// Not called if the run ends first. The walk must outlive this call.
    virtual void walked() = 0;
};

/// Reads a site's sitemaps through the gate: indexes and what they list, each file once.
class SitemapWalk {
public:
    static constexpr int most_levels = 5;
    /// What one index may list, by the protocol.
    static constexpr std::size_t most_files = 50'000;

    /// `owner` is for `Request::owner`.
    SitemapWalk(JobEnvironment& engine, SitemapVisitor& visitor, std::optional<SiteId> owner = {})
        : scheduler_(engine),
          threads_(engine.thread_pool()),
          archives_(engine.workspace().archives()),
          visitor_(visitor),
          owner_(owner) {}

    /// Reads what the robots.txt of `site` names, which must have been asked for. If it names
    /// none, reads the first of the usual addresses that works. Call this or `read`, once.
    void discover(const Url& site);
    /// Reads these files. An index may list files on its own site, and on `site`.
    void read(const Url& site, const std::vector<Url>& files);

    /// Leaves the files that have not been begun unread. True if there were any.
    bool cut_short() { return !std::exchange(waiting_, {}).empty(); }

    bool is_guessing() const { return is_guessing_; }
    /// Its site has gone to another worker, and the visitor hears no more.
    bool was_handed_over() const { return was_handed_over_; }

private:
    class Fetch;

    void begin_next();
    void request(const Url& url);
    void prepare(Request& request);
    void parse_reply(Reply& reply);
    void parse_copy(const Reply& reply);
    void parse(std::string_view content);
    void end_file();
    void queue_children();
    std::string reason_not_to_read(const SitemapFile& file) const;

    Scheduler& scheduler_;
    ThreadPool& threads_;
    Archives& archives_;
    SitemapVisitor& visitor_;
    std::optional<SiteId> owner_;
    bool was_handed_over_ = false;
    Url site_;
    bool is_guessing_ = false;
    std::deque<SitemapFile> waiting_;
    /// What has been queued, and where files were found, in their normal forms.
    StringSet named_;
    StringSet read_;

    SitemapFile current_;
    std::optional<StoredCopy> stored_;
    std::vector<Url> children_;
};

}  // namespace amble
