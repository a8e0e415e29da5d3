#include <fmt/core.h>

#include "base/markup/wrap.hpp"
#include "tools/plan/figures.hpp"
#include "tools/plan/plan.hpp"

namespace amble::plan {
namespace {

constexpr std::size_t line_width = 96;

std::string wrapped(std::string_view lead, std::string_view text) {
    return wrap_lines(lead, text, line_width);
}

std::string figure(std::string_view label, std::string_view text) {
    return wrapped(fmt::format("  {:<15}", label), text);
}

std::string time_words(const Plan& plan) {
    const Estimate& run = plan.run;
    if (run.ends_at == EndsAt::max_time) {
        return time_text(run.time) + ", when --max-time ends it";
    }
    if (run.ends_at > EndsAt::max_time) {
        return fmt::format("about {}, when the room on disk runs out", time_text(run.time));
    }
    const std::string about = "about " + time_text(run.time);
    const bool gaps_matter = run.brake <= Brake::crawl_delay && run.least_time < run.time * 0.97;
    return gaps_matter ? fmt::format("{}; the gaps alone take {}", about, time_text(run.least_time))
                       : about;
}

std::string pace_words(const Estimate& run) {
    std::string pace =
        run.gap > 0s ? fmt::format("one request at a time, {} apart", time_text(run.gap))
                     : fmt::format("{} at once, with no gap",
                                   counted(static_cast<std::uint64_t>(run.at_once), "request"));
    switch (run.brake) {
        case Brake::crawl_delay:
            return pace + ", as robots.txt asks";
        case Brake::site_bytes:
            return pace + "; --site-bytes holds it back further";
        case Brake::bandwidth:
            return pace + "; --max-bandwidth holds it back further";
        case Brake::machine:
            return pace + "; this machine's speed holds it back further";
        default:
            return pace;
    }
}

std::string load_words(double pages, double requests, double bytes) {
    return fmt::format("{}, {}, {}", counted(whole_number(pages), "page"),
                       counted(whole_number(requests), "request"), size_text(bytes));
}

std::string bandwidth_words(const Estimate& run) {
    const double rate = a_second(run.load.bytes, run);
    const double megabits = rate * 8 / 1e6;
    return fmt::format("{} a second{}", size_text(rate),
                       megabits < 0.1 ? "" : fmt::format(" ({:.1f} Mbit/s)", megabits));
}

std::string disk_words(const Plan& plan) {
    const Outline& outline = plan.outline;
    const std::string free =
        outline.free_disk ? fmt::format(", of {} free", format_bytes(*outline.free_disk)) : "";
    return fmt::format("{}{}, in {}", format_bytes(plan.run.disk), free,
                       printable(outline.folder.string()));
}

std::string_view size_basis_words(Basis basis) {
    switch (basis) {
        case Basis::assumed:
            return "A site is assumed to have 1,000 pages; if you know better, give --site-pages.";
        case Basis::limit:
            return "There are taken to be as many pages as the limits allow.";
        case Basis::trial_so_far:
            return "The trial did not find every page; if you know more, give --site-pages.";
        default:
            return "";
    }
}

std::string basis_words(const Outline& outline) {
    const std::string source =
        outline.trial.empty()
            ? "Assumed"
            : fmt::format("Measured on {} in {}", counted(outline.trial_pages, "page"),
                          printable(outline.trial.string()));
    const std::string done = outline.pages_done == 0
                                 ? ""
                                 : fmt::format("The figures leave out the {} already there.",
                                               counted(outline.pages_done, "page"));
    return fmt::format("{}: {} a page and {} a response. {} {}", source,
                       format_bytes(outline.costs.page), time_text(outline.costs.response),
                       size_basis_words(outline.basis), done);
}

}  // namespace

std::string to_text(const Plan& plan) {
    const Outline& outline = plan.outline;
    const Load& load = plan.run.load;
    const std::uint64_t sites = outline.site_count();
    std::string text =
        fmt::format("Plan for {} {} of {}. Nothing was sent.\n\n",
                    outline.job.find_first_of("aeiou") == 0 ? "an" : "a", outline.job,
                    sites == 1 ? printable(outline.first_site) : counted(sites, "site"));
    text += figure(plan.later_visit ? "First visit" : "Time", time_words(plan));
    text += figure("In all", load_words(load.pages, load.requests, load.bytes));
    if (sites > 1) {
        text +=
            figure("A site", load_words(a_site(load.pages, outline), a_site(load.requests, outline),
                                        a_site(load.bytes, outline)));
    }
    text += figure("A site's pace", pace_words(plan.run));
    text += figure("Bandwidth", bandwidth_words(plan.run));
    text += figure("Disk", disk_words(plan));
    if (const auto& later = plan.later_visit) {
        text += figure(
            "Later visits",
            fmt::format("about {} each: {} at most", time_text(later->time),
                        load_words(later->load.pages, later->load.requests, later->load.bytes)));
    }
    text += "\n" + wrapped("", basis_words(outline));
    for (const Note& warning : plan.warnings) {
        text += "\n" + wrapped("Warning: ", warning.text);
    }
    for (const Note& advice : plan.advice) {
        text += "\n" + wrapped("", advice.text);
    }
    return text;
}

}  // namespace amble::plan
