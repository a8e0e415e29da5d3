#pragma once

#include <gmock/gmock.h>

#include "support/amble.hpp"
#include "support/site.hpp"

namespace amble::test {

using Strings = std::vector<std::string>;

/// The real program and a site to crawl, judged by what the server saw.
class Crawling : public testing::Test {
protected:
    /// Crawls `site` from its home page, without a gap unless `flags` give one, and with
    /// `usual_flags`.
    Finished crawl(Arguments flags = {}, int status = 0) const {
        return amble.expect(status, command(std::move(flags)));
    }
    std::unique_ptr<Process> start(Arguments flags = {}) const {
        return amble.start(command(std::move(flags)));
    }
    /// The same as `crawl`, and gives its JSON summary.
    Json summary(Arguments flags = {}, int status = 0) const {
        flags.emplace_back("--json");
        return Json::parse(crawl(std::move(flags), status).out);
    }

    /// Makes the home page link to /0, /1 and so on, which give `each` with their path added,
    /// so that none repeats another.
    void fan_out(int count, Response each = page()) {
        Strings links;
        for (int i = 0; i < count; ++i) {
            links.push_back("/" + std::to_string(i));
        }
        site.route("/", page(links));
        site.handle("*", [each = std::move(each)](const Hit& hit) {
            Response own = each;
            own.body += own.body.empty() ? "" : "<!--" + hit.path + "-->";
            return own;
        });
    }

    Json page_row(std::string_view path) const {
        return row_where(amble.rows("pages"), "url", site.url(path));
    }

    Arguments usual_flags{"--pages-only"};
    Site site;
    Amble amble;

private:
    Arguments command(Arguments flags) const {
        flags.insert(flags.begin(), usual_flags.begin(), usual_flags.end());
        flags.insert(flags.begin(), {"crawl", site.url("/"), "--delay", "0"});
        return flags;
    }
};

inline Response refusal(int status, std::string retry_after) {
    return {.status = status, .headers = {{"Retry-After", std::move(retry_after)}}};
}

}  // namespace amble::test
