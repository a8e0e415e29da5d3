#pragma once

#include <gmock/gmock.h>

#include <algorithm>

#include "support/amble.hpp"
#include "support/site.hpp"

namespace amble::test {

using Strings = std::vector<std::string>;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;
using testing::UnorderedElementsAre;

constexpr std::string_view made_up_path = "/amble-checks-that-this-page-is-missing.html";

/// The real program and a site to audit, judged by what the server saw and by the findings.
class Auditing : public testing::Test {
protected:
    /// Audits `site` from its home page, without a browser.
    Finished audit(Arguments flags = {}, int status = 0) const {
        flags.emplace_back("--no-render");
        return render(std::move(flags), status);
    }
    /// The same, and gives its JSON summary.
    Json summary(Arguments flags = {}, int status = 0) const {
        flags.emplace_back("--json");
        return Json::parse(audit(std::move(flags), status).out);
    }
    Finished render(Arguments flags = {}, int status = 0) const {
        flags.insert(flags.begin(), {"audit", site.url("/")});
        return amble.expect(status, std::move(flags));
    }

    /// The URL of each of a check's findings, sorted, and only its path if it is on `site`.
    Strings found(std::string_view check) const {
        Strings urls;
        for (const Json& finding : amble.rows("findings")) {
            if (finding.at("check") == check) {
                const std::string url = finding.at("url");
                urls.push_back(url.starts_with(site.url()) ? url.substr(site.url().size()) : url);
            }
        }
        std::ranges::sort(urls);
        return urls;
    }

    Json page_row(std::string_view path) const {
        return row_where(amble.rows("pages"), "url", site.url(path));
    }

    std::string report() const { return or_throw(read_file(amble.workspace() / "report.html")); }

    Site site;
    Amble amble;
};

inline Response file(std::string type, std::string body) {
    return {.body = std::move(body), .type = std::move(type)};
}

inline Response image() {
    return file("image/svg+xml", "<svg xmlns='http://www.w3.org/2000/svg'/>");
}

inline Strings methods_of(const std::vector<Hit>& hits) {
    Strings methods;
    std::ranges::transform(hits, std::back_inserter(methods), &Hit::method);
    return methods;
}

}  // namespace amble::test
