// What each job asks for, and when.

#include "base/text.hpp"
#include "formats/sitemap/reader.hpp"
#include "tools/about/wording.hpp"

namespace amble::about {
namespace {

Prose reach_of(Scope scope) {
    switch (scope) {
        case Scope::host:
            return {"It keeps to the hosts that it was pointed at."};
        case Scope::domain:
            return {"It keeps to the domains that it was pointed at."};
        default:
            return {"They may lead it from one site to another."};
    }
}

Prose sitemaps_point() {
    return {
        "Your sitemaps: those that robots.txt names, or else the usual addresses, such as "
        "`/sitemap.xml`. It reads up to {} MiB of each.",
        {std::to_string(sitemap::most_read.count / mebibytes(1).count)}};
}

Points crawl_fetches(const Conduct& conduct) {
    Prose pages("HTML pages, which it finds by following links.");
    Points points{pages += reach_of(conduct.scope)};
    if (conduct.fetches_files) {
        points.emplace_back("What those pages embed: images, style sheets, scripts and fonts.");
    }
    if (!conduct.purpose.empty()) {
        points.push_back(
            {"Its declared purpose is `{}`. It keeps nothing of a page that you "
             "withhold from that use, with a robots meta tag or header, with TDMRep, or with "
             "`Content-Signal` or `Content-Usage` in robots.txt.",
             {conduct.purpose}});
    }
    return points;
}

Points watch_fetches(const Conduct& conduct) {
    Points points{sitemaps_point(),
                  {"The pages that they list: all on its first visit, and afterwards those that "
                   "are new, have a new date or have none."}};
    if (conduct.recheck) {
        points.back() += {"It reads every page again within {}, in case a date was wrong.",
                          {in_words(*conduct.recheck)}};
    }
    if (conduct.has_page_list) {
        points.emplace_back("The pages on a list that its operator gave it, on every visit.");
    }
    points.emplace_back(
        "It sends `If-None-Match` and `If-Modified-Since` where it can, so that an "
        "unchanged page costs you only a 304.");
    return points;
}

Points audit_fetches(const Conduct& conduct) {
    Points points{conduct.has_page_list
                      ? Prose("The pages on a list that its operator gave it.")
                      : Prose("The pages of one site, which it finds through links and sitemaps.")};
    points.push_back(
        {"{} that those pages refer to, such as images, scripts and style sheets.",
         {conduct.max_files ? "Up to " + counted(*conduct.max_files, "file") : "The files"}});
    if (conduct.renders) {
        points.emplace_back(
            "What a page's scripts ask for when the page is opened in a headless "
            "browser. These requests obey the same rules and carry the same name.");
    }
    points.emplace_back(
        "A few addresses as a test, such as one that does not exist, to see how "
        "the site answers.");
    if (conduct.checks_outside_links) {
        points.emplace_back(
            "Each link to another site, to see whether it still works. It asks "
            "with `HEAD` first, and follows no link from there.");
    }
    return points;
}

Prose limits_point(const Conduct& conduct) {
    Prose point;
    if (conduct.max_pages_a_site) {
        point += {"It takes at most {} from a site.", {counted(*conduct.max_pages_a_site, "page")}};
    }
    if (conduct.max_pages) {
        point += {"It stops at {} in all.", {counted(*conduct.max_pages, "page")}};
    }
    if (conduct.max_depth && conduct.job != JobKind::watch) {
        point += {"It goes at most {} from where it starts.",
                  {counted(static_cast<std::uint64_t>(*conduct.max_depth), "link")}};
    }
    return point;
}

void add_never_of_job(const Conduct& conduct, Points& points) {
    if (conduct.job == JobKind::watch) {
        points.emplace_back(
            "It never follows a link in a page, and fetches no images, scripts or "
            "style sheets.");
    } else if (conduct.job == JobKind::crawl) {
        points.emplace_back(
            "It never follows a link that is marked `nofollow`, nor one that it can "
            "tell is a search or an action, such as logging out.");
        if (!conduct.follows_queries) {
            points.emplace_back(
                "It never follows a link that has a query (`?`), apart from "
                "tracking parameters, which it drops.");
        }
    }
    if (!conduct.renders) {
        points.emplace_back("It never runs a script or submits a form.");
    } else if (conduct.lets_some_beacons_through) {
        points.emplace_back(
            "It never clicks or types. It blocks forms and the analytics requests "
            "that it recognises, except for some that its operator has allowed.");
    } else {
        points.emplace_back(
            "It never clicks, types or submits a form, and it blocks the analytics "
            "requests that it recognises.");
    }
}

}  // namespace

std::string_view occupation(JobKind job) {
    switch (job) {
        case JobKind::crawl:
            return "follows links and keeps a copy of the pages that it reads";
        case JobKind::watch:
            return "reads a site's sitemaps, and reports which pages have changed since its last "
                   "visit";
        default:
            return "checks a site for faults, such as broken links, and writes a report on them";
    }
}

Points what_it_fetches(const Conduct& conduct) {
    Points points = [&] {
        if (conduct.job == JobKind::crawl) {
            return crawl_fetches(conduct);
        }
        return conduct.job == JobKind::watch ? watch_fetches(conduct) : audit_fetches(conduct);
    }();
    if (Prose limits = limits_point(conduct); !limits.spans().empty()) {
        points.push_back(std::move(limits));
    }
    return points;
}

Points what_it_never_does(const Conduct& conduct) {
    Points points{
        Prose("It never requests a path that your robots.txt disallows{}.",
              {conduct.policy.go_on_without_robots ? ", as long as it can read that file" : ""})};
    add_never_of_job(conduct, points);
    points.emplace_back(conduct.has_credentials
                            ? "It never logs in, except where its operator gave it credentials."
                            : "It never logs in.");
    points.emplace_back(
        "It never hides its name, and never solves or dodges a CAPTCHA or other "
        "bot check.");
    return points;
}

Points when_it_comes(const Conduct& conduct) {
    Points points{conduct.schedule.empty() ? Prose("It runs when its operator starts it.")
                                           : Prose("It visits {}.", {conduct.schedule})};
    if (conduct.window) {
        points.push_back(
            {"It sends requests only {}. At other times it waits.", {conduct.window->describe()}});
    }
    if (conduct.max_time) {
        points.push_back({"A run lasts at most {}.", {in_words(*conduct.max_time)}});
    }
    if (conduct.attended) {
        points.push_back({"Someone watches it. If they give no sign for {}, it pauses.",
                          {in_words(*conduct.attended)}});
    }
    return points;
}

}  // namespace amble::about
