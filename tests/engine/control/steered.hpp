#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <thread>

#include "support/amble.hpp"
#include "support/site.hpp"

namespace amble::test {

using testing::HasSubstr;
using testing::Not;

/// Gives a site more pages than any test gets through, by links and by its sitemap.
inline void make_long(Site& site, int pages = 2000) {
    std::vector<std::string> links;
    std::string sitemap = R"(<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">)";
    for (int i = 0; i < pages; ++i) {
        links.push_back(fmt::format("/{:c}{}", 'a' + (i % 26), i));
        sitemap += fmt::format("<url><loc>{}</loc></url>", site.url(links.back()));
    }
    site.route("/", page(links));
    site.route("/sitemap.xml", {.body = sitemap + "</urlset>", .type = "application/xml"});
    site.handle("*", [](const Hit&) { return page(); });
}

/// A window of an hour that opens in two or more.
inline std::string closed_window() {
    return format_time(wall_time() + 3h, "%H:00-") + format_time(wall_time() + 4h, "%H:00 UTC");
}

/// The real program at work on a long site, judged by what the server saw.
class Steered : public testing::Test {
protected:
    Steered() { make_long(site); }

    /// `job` is "crawl", "watch" or "audit". The gap is 50 ms unless `flags` give another.
    Arguments command(const std::string& job, Arguments flags = {}) const {
        flags.insert(flags.begin(), {job, site.url("/"), "--delay", "50ms"});
        if (job == "audit") {
            flags.emplace_back("--no-render");
        } else if (job == "crawl") {
            flags.emplace_back("--pages-only");
        }
        return flags;
    }
    std::unique_ptr<Process> start(const std::string& job, Arguments flags = {}) const {
        auto process = amble.start(command(job, std::move(flags)));
        await_more(site);
        return process;
    }

    Json status() const { return Json::parse(amble.expect(0, {"status", "--json"}).out); }
    void await_status(const std::function<bool(const Json&)>& condition) const {
        wait_until([&] {
            const Finished asked = amble.run({"status", "--json"});
            return asked.status == 0 && condition(Json::parse(asked.out));
        });
    }
    void await_state(const std::string& state) const {
        await_status(
            [&](const Json& now) { return now["state"] == state && now["open_requests"] == 0; });
    }

    static void await_more(const Site& server, std::size_t count = 4) {
        count += server.hits().size();
        wait_until([&] { return server.hits().size() >= count; });
    }
    /// For the length of several gaps.
    static bool stays_quiet(const Site& server) {
        const std::size_t before = server.hits().size();
        std::this_thread::sleep_for(400ms);
        return server.hits().size() == before;
    }

    Site site;
    Amble amble;
};

class EachJob : public Steered, public testing::WithParamInterface<std::string> {};

}  // namespace amble::test
