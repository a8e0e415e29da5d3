#pragma once

#include <gmock/gmock.h>

#include "support/amble.hpp"
#include "support/site.hpp"

namespace amble::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

using Strings = std::vector<std::string>;

inline Response xml(std::string body) {
    return {std::move(body), 200, "application/xml"};
}

inline Response article(const std::string& text, const std::string& title = "Notes") {
    return {"<!doctype html><title>" + title + "</title><p>" + text + "</p>"};
}

/// The real program and a site to watch, judged by what the server saw and the digest says.
class Watching : public testing::Test {
protected:
    /// Each entry is a path or a URL, and after a space its date.
    Response urlset(const Strings& entries) const { return list_of("urlset", "url", entries); }
    Response index(const Strings& entries) const {
        return list_of("sitemapindex", "sitemap", entries);
    }
    void list(const Strings& entries) { site.route("/sitemap.xml", urlset(entries)); }

    Arguments command(Arguments flags = {}) const {
        flags.insert(flags.begin(), {"watch", site.url(start), "--delay", "0"});
        return flags;
    }

    /// One visit, after which `site` knows only its requests. Gives the JSON digest.
    Json visit(Arguments flags = {}, int status = 0) {
        site.forget_hits();
        flags.emplace_back("--json");
        return Json::parse(amble.expect(status, command(std::move(flags))).out);
    }

    /// Such as "changed /a" or "changed /a (minor)", for each change of one visit.
    Strings news(Arguments flags = {}) {
        const Json digest = visit(std::move(flags));
        Strings lines;
        for (const Json& change : digest["changes"]) {
            const std::string url = change["url"];
            lines.push_back(change["kind"].get<std::string>() + " " +
                            url.substr(site.url().size()) +
                            (change["weight"] == "minor" ? " (minor)" : ""));
        }
        return lines;
    }

    static std::vector<Json> problems(const Json& digest) {
        return column(digest["problems"].get<Rows>(), "kind");
    }

    Site site;
    std::string start = "/";
    Amble amble;

private:
    Response list_of(const std::string& root, const std::string& item,
                     const Strings& entries) const {
        std::string body = "<" + root + " xmlns='http://www.sitemaps.org/schemas/sitemap/0.9'>";
        for (const std::string& entry : entries) {
            const std::size_t space = entry.find(' ');
            const std::string address = entry.substr(0, space);
            body.append("<").append(item).append("><loc>");
            body.append(address.starts_with('/') ? site.url(address) : address).append("</loc>");
            if (space != std::string::npos) {
                body.append("<lastmod>").append(entry.substr(space + 1)).append("</lastmod>");
            }
            body.append("</").append(item).append(">");
        }
        return xml(body + "</" + root + ">");
    }
};

/// Answers 304 to a request that holds `etag`.
inline Site::Handler with_etag(Response response, const std::string& etag) {
    response.headers.emplace_back("ETag", etag);
    return [response, etag](const Hit& hit) {
        return hit.header("If-None-Match") == etag ? Response{.status = 304} : response;
    };
}

}  // namespace amble::test
