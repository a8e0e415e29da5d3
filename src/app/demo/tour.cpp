#include "app/demo/tour.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/demo/folder.hpp"
#include "base/process/child.hpp"
#include "base/temp_folder.hpp"
#include "base/text.hpp"
#include "engine/render/find_browser.hpp"

namespace amble::demo {
namespace {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

class Tour {
public:
    Tour(Site& site, const TourOptions& options, const std::atomic<bool>& interrupt)
        : site_(site), options_(options), interrupt_(interrupt) {}

    void crawl() {
        heading("1. Crawl: follow the links, and archive each page");
        const Json summary = run_job("crawl", {"--delay", "100ms"});
        note(fmt::format("{} and {} archived, and {} failed, in {}.",
                         counted(summary.at("archived"), "page"),
                         counted(summary.at("documents"), "document"),
                         counted(summary.at("failed"), "link"), time_taken(summary)));
        if (const Observations seen = site_.observations(); seen.refusals > 0) {
            note(fmt::format("The site said \"too many requests\" {}, and {}.",
                             seen.refusals == 1 ? "once" : counted(seen.refusals, "time"),
                             seen.too_early == 0 ? "amble waited as long as it asked"
                                                 : "a request came before the wait was over"));
        }
    }

    void watch() {
        heading("2. Watch: read the sitemap, and report what changed");
        const Json first = run_job("watch", {"--delay", "50ms"});
        note(fmt::format("The first visit stored {}. Now the site changes.",
                         counted(first.at("counts").at("fetched"), "page")));
        site_.change();
        const Json second = run_job("watch", {"--delay", "50ms"});
        for (const Json& change : second.at("changes")) {
            const bool is_minor = change.at("weight") == "minor";
            note(fmt::format("{:<8} {}{}",
                             change.at(is_minor ? "weight" : "kind").get<std::string>(),
                             change.at("url").get<std::string>(),
                             is_minor ? " (recorded, but nobody is told)" : ""));
        }
    }

    void audit() {
        heading("3. Audit: find what to fix");
        const Json summary = audit_summary();
        const Json& issues = summary.at("issues");
        note(fmt::format(
            "Issues: {}, {} and {} on {}, in {}.", counted(issues.at("error"), "error"),
            counted(issues.at("warning"), "warning"), counted(issues.at("notice"), "notice"),
            counted(summary.at("pages"), "page"), time_taken(summary)));
        for (const Json& issue : summary.at("checks")) {
            if (issue.at("check") == "layout-shift") {
                note(fmt::format("On a simulated phone, the layout jumps on {}.",
                                 counted(issue.at("urls"), "page")));
            }
        }
    }

    void verify() {
        heading("4. Verify: check each request against amble's promises");
        std::uint64_t logged = 0;
        for (const std::string_view job : job_names) {
            const Json findings = Json::parse(run({"verify", "--json"}, job, 1));
            if (findings.at("kept") != true) {
                throw Failure(
                    cannot_do(fmt::format("the {} broke a promise", job),
                              "see `amble verify --dir " + workspace(job).string() + "`"));
            }
            logged += findings.at("requests").get<std::uint64_t>();
        }
        const Observations seen = site_.observations();
        note(fmt::format("The logs hold {}, and every promise was kept.",
                         counted(logged, "request")));
        note(fmt::format("The site itself counted {}, {} of them where its robots.txt says no.",
                         seen.requests,
                         seen.disallowed == 0 ? "none" : format_count(seen.disallowed)));
    }

    Path report_of(std::string_view job) { return trim(run({"report"}, job)); }

private:
    static std::string time_taken(const Json& summary) {
        return fmt::format("{:.1f} s", summary.at("seconds").get<double>());
    }

    void heading(std::string_view text) const { options_.say(fmt::format("\n{}\n", text)); }
    void note(std::string_view text) const { options_.say(fmt::format("   {}\n", text)); }
    Path workspace(std::string_view job) const { return options_.folder / workspace_name(job); }

    std::string run(Words words, std::string_view job, int highest_status = 0) {
        words.push_back("--dir=" + workspace(job).string());
        const std::string home = own_settings_.path();
        const process::Output output =
            process::run({.arguments = std::move(words),
                          .environment = {"XDG_CONFIG_HOME=" + home, "XDG_STATE_HOME=" + home}},
                         interrupt_);
        output.require(highest_status);
        return output.text();
    }

    Json run_job(const std::string& job, Words words) {
        words.insert(words.begin(), {job, site_.url()});
        note(fmt::format("$ amble {}", fmt::join(words, " ")));
        words.emplace_back("--json");
        return Json::parse(run(std::move(words), job));
    }

    Json audit_summary() {
        try {
            if (options_.renders) {
                or_throw(render::find_browser());
                return run_job("audit", {"--measure", "3"});
            }
        } catch (const Failure& failure) {
            if (interrupt_ || failure.error().kind == Error::Kind::interrupted) {
                throw;
            }
            note(fmt::format("Going on without a browser: {}.", failure.error().cause));
        }
        return run_job("audit", {"--no-render"});
    }

    Site& site_;
    const TourOptions& options_;
    const std::atomic<bool>& interrupt_;
    /// An empty config folder, so that the user's proxy, webhooks or window play no part.
    TempFolder own_settings_;
};

}  // namespace

Reports run_tour(Site& site, const TourOptions& options, const std::atomic<bool>& interrupt) {
    Tour tour(site, options, interrupt);
    tour.crawl();
    // One 429 would slow the audit to a page every two seconds. The crawl has shown that already.
    site.limit_rate(false);
    tour.watch();
    tour.audit();
    site.limit_rate(true);
    tour.verify();
    return {tour.report_of("crawl"), tour.report_of("watch"), tour.report_of("audit")};
}

}  // namespace amble::demo
