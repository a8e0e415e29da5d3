// What a job asks for, and when.

#include "base/text.hpp"
#include "tools/about/wording.hpp"

namespace amble::about {
namespace {

Prose limits_point(const JobDescription& job) {
    Prose point;
    if (job.max_pages_a_site) {
        point += {"It takes at most {} from a site.", {counted(*job.max_pages_a_site, "page")}};
    }
    if (job.max_pages) {
        point += {"It stops at {} in all.", {counted(*job.max_pages, "page")}};
    }
    if (job.max_depth) {
        point += {"It goes at most {} from where it starts.",
                  {counted(static_cast<std::uint64_t>(*job.max_depth), "link")}};
    }
    return point;
}

void add_scripts_point(const JobDescription& job, Points& points) {
    if (!job.renders) {
        points.emplace_back("It never runs a script or submits a form.");
    } else if (job.lets_some_beacons_through) {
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

Points what_it_fetches(const Conduct& conduct) {
    Points points = conduct.job.fetches;
    if (Prose limits = limits_point(conduct.job); !limits.spans().empty()) {
        points.push_back(std::move(limits));
    }
    return points;
}

Points what_it_never_does(const Conduct& conduct) {
    Points points{
        Prose("It never requests a path that your robots.txt disallows{}.",
              {conduct.site.named_policy.go_on_without_robots ? ", as long as it can read that file"
                                                              : ""})};
    points.insert(points.end(), conduct.job.never.begin(), conduct.job.never.end());
    add_scripts_point(conduct.job, points);
    points.emplace_back(conduct.has_credentials()
                            ? "It never logs in, except where its operator gave it credentials."
                            : "It never logs in.");
    points.emplace_back(
        "It never hides its name, and never solves or dodges a CAPTCHA or other "
        "bot check.");
    return points;
}

Points when_it_comes(const Conduct& conduct) {
    Points points{conduct.job.schedule.empty() ? Prose("It runs when its operator starts it.")
                                               : Prose("It visits {}.", {conduct.job.schedule})};
    if (conduct.site.window) {
        points.push_back({"It sends requests only {}. At other times it waits.",
                          {conduct.site.window->describe()}});
    }
    if (conduct.settings.max_time) {
        points.push_back({"A run lasts at most {}.", {in_words(*conduct.settings.max_time)}});
    }
    if (conduct.settings.attended) {
        points.push_back({"Someone watches it. If they give no sign for {}, it pauses.",
                          {in_words(*conduct.settings.attended)}});
    }
    return points;
}

}  // namespace amble::about
