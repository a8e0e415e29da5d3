#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "jobs/audit/checks/examine.hpp"
#include "jobs/audit/checks/model.hpp"
#include "jobs/audit/checks/results.hpp"

// A site in memory, and an audit of it that needs no network.
namespace amble::audit::test {

struct FakeSite;

/// Something that a test adds to a site which is otherwise without fault.
using Part = std::function<void(FakeSite&)>;
using Parts = std::vector<Part>;

/// What a URL answers: a page that no check finds fault with, but for the members that are given.
struct Reply {
    /// A path, or a URL on another origin.
    std::string at = "/a";
    int status = 200;
    std::string type = "text/html";
    /// A line each. One replaces the usual header of its name, and an empty one removes that.
    std::string headers;

    // `absent` leaves out the tag or attribute.
    std::string lang = "en";
    std::optional<std::string> title;
    std::optional<std::string> description;
    std::optional<std::string> canonical;
    std::string head;
    std::optional<std::string> h1;
    std::optional<std::string> text;
    std::string body;
    /// The whole response, in place of all the above.
    std::optional<std::string> source;

    /// Whether the home page links here.
    bool linked = true;
    std::function<void(Fetched&)> adjust;

    /// Makes this a `Part`.
    void operator()(FakeSite& site) const;
};

inline constexpr const char* absent = "(absent)";

struct FakeSite {
    std::string origin = "https://site.test";
    std::vector<Reply> replies;
    std::vector<std::string> disallowed;
    Config config;
    /// Run once the pages are read.
    std::vector<std::function<void(Model&)>> edits;
};

/// Nothing links to it.
Reply file(std::string at, std::string type, std::string bytes, std::string headers = {});
Reply image(std::string at, std::size_t size = 100);
Reply redirect(std::string at, const std::string& to, int status = 301);
Reply failure(std::string at, FetchError::Kind kind, std::string cause = "it failed");
Reply unlinked(Reply reply);
/// `reply`, as a browser would leave it after `script`.
Reply rendered(Reply reply, std::function<void(Rendered&)> script);
/// The same for a script that puts `to` in place of `from`.
Reply rendered(Reply reply, std::string from, std::string to);

Part served_from(std::string origin);
Part disallowed(std::string path);
Part configured(Config config);
Part edited(std::function<void(Model&)> edit);
Part robots_txt(std::string body, int status = 200);

struct Entry {
    std::string at;
    std::string lastmod;
};
Part sitemap(std::vector<Entry> entries, std::string at = "/sitemap.xml");

Part made_up_gives(Reply reply);
Part measured(Measurement measurement, std::string at = "/a");

/// A path on the default origin, or any URL.
Url url_of(const std::string& at);
/// Easy prose, which shares little with that of another `seed`.
std::string prose(std::size_t words, const std::string& seed = {});
std::string repeated(const std::string& text, std::size_t times);

/// The time at which every audit here ends: 2024-06-15T12:00:00Z.
inline constexpr Time audit_time{std::chrono::seconds(1'718'452'800)};

/// Follows every reference from the home page, with outside links and rendering on. A URL without
/// a reply answers 404 on the site's host, and is not asked on another.
class Audit {
public:
    explicit Audit(const Parts& parts);

    const Model& model() const { return model_; }
    const Results& results() const { return results_; }
    UrlId id(const std::string& at) const;
    const UrlMetrics& metrics(const std::string& at) const { return results_.metrics(id(at)); }

    std::vector<Finding> findings(std::string_view check) const;
    /// Where `check` found something, as sorted paths or foreign URLs between spaces.
    std::string places(std::string_view check) const;
    /// A line a finding.
    std::string details(std::string_view check) const;
    /// Whether an earlier finding, if it is gone, counts as fixed.
    bool rechecked(std::string_view check, const std::string& at, std::string_view cause = {},
                   std::uint32_t urls = 1) const;
    /// Why `check` was not measured; empty if it was.
    std::string unmeasured(std::string_view check) const;

private:
    void crawl(const Settings& settings);

    FakeSite site_;
    Model model_;
    Results results_;
};

}  // namespace amble::audit::test
