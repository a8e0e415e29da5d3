#pragma once

#include <fmt/format.h>

#include <map>

#include "jobs/crawl/crawling.hpp"
#include "support/warc.hpp"

namespace amble::test {

inline Response file_of(std::string type, std::string body = "some bytes") {
    return {.body = std::move(body), .type = std::move(type)};
}

inline Response script_of(std::string source) {
    return file_of("text/javascript", std::move(source));
}

/// A crawl that takes all that it does by default.
class Archiving : public Crawling {
protected:
    Archiving() { usual_flags = {"--allow-net", "127.0.0.0/8"}; }

    /// What the site was asked for, without robots.txt and the usual addresses of a sitemap.
    static Strings asked_of(const Site& server) {
        Strings paths = server.pages();
        std::erase_if(paths, [](const std::string& path) { return path.contains("sitemap"); });
        return paths;
    }

    Strings asked() const { return asked_of(site); }

    Response sitemap_of(const Strings& paths) const {
        std::string xml = "<urlset>";
        for (const std::string& path : paths) {
            xml += fmt::format("<url><loc>{}</loc></url>", site.url(path));
        }
        return file_of("application/xml", xml + "</urlset>");
    }

    using Gaps = std::map<std::string, int>;

    /// Crawls, and counts the gaps by their kind.
    Gaps gaps(Arguments flags = {}) {
        site.forget_hits();
        result = summary(std::move(flags));
        Gaps counts;
        for (const Json& gap : result["gaps"]) {
            counts[gap["kind"]] += gap["count"].get<int>();
        }
        return counts;
    }

    Json asset_row(std::string_view path) const {
        return row_where(amble.rows("assets"), "url", site.url(path));
    }

    std::string body_of(std::string_view path) const {
        return archived(amble.workspace()).at(site.url(path)).payload();
    }

    Json result;
};

}  // namespace amble::test
