#pragma once

#include <functional>

#include "engine/gate/exclusion_list.hpp"
#include "engine/settings/start.hpp"
#include "jobs/crawl/traps/trap.hpp"
#include "results/verify/findings.hpp"
#include "results/verify/request_log_reader.hpp"

namespace amble::why {

/// What a job remembers that bears on one host and its subdomains. Text is empty where there is
/// nothing to tell. Methods throw `Failure`.
class JobMemory {
public:
    /// Says whether it has found what it was looking for.
    using LinksVisitor =
        std::function<bool(std::string_view page, bool is_nofollow, std::string_view packed)>;
    using UrlTest = std::function<bool(std::string_view)>;

    virtual ~JobMemory() = default;

    /// "crawl", "watch" or "audit".
    virtual std::string job() = 0;
    virtual verify::RequestLogReader& log_reader() = 0;
    /// Whether the promises to the host were kept.
    virtual verify::Findings findings() = 0;
    /// As they are now.
    virtual ExclusionList exclusions() = 0;

    virtual std::vector<Start> starts() = 0;
    virtual std::vector<std::string> landings() = 0;

    /// Of the first request for the URL.
    virtual std::string first_referrer(std::string_view url) = 0;
    /// As `pack_links` gave them.
    virtual std::string links_of(std::string_view page) = 0;
    /// Goes through all pages that have links, first those that are likeliest to lead to `url`.
    virtual void search_links(std::string_view url, const LinksVisitor& visit) = 0;
    /// A URL that redirects to this one.
    virtual std::string redirector_of(std::string_view url) = 0;
    /// Of the queued URLs, only those that hold `text` are tested.
    virtual bool has_queued(std::string_view text, const UrlTest& test) = 0;

    virtual bool has_pages_of(std::string_view site) = 0;
    virtual std::string reason_for_leaving(std::string_view site) = 0;
    /// The site that the origin proved to be a mirror of.
    virtual std::string original_of(std::string_view origin) = 0;
    /// The closed trap for which a crawl would pass over this queued URL.
    virtual std::optional<traps::Trap> trap_holding(const Url& url, std::optional<int> limit) = 0;

    /// For a watch: the sitemap that has the URL, which is empty for the list of `--urls`.
    virtual std::optional<std::string> sitemap_of(std::string_view url) = 0;
    /// And why it could not be watched.
    virtual std::string trouble_of(std::string_view url) = 0;
};

}  // namespace amble::why
