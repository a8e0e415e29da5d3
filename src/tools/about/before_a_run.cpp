#include <fmt/core.h>

#include "base/text.hpp"
#include "tools/about/letter.hpp"
#include "tools/about/notice.hpp"
#include "tools/about/public_page.hpp"
#include "tools/about/wording.hpp"
#include "tools/plan/figures.hpp"

namespace amble::notice {
namespace {

using about::Conduct;
using about::Document;

Document opening_of(const Conduct& conduct, std::string_view where) {
    Document note;
    note.paragraph("Hello,");
    Prose opening("I plan to run a web crawler, {}, {}. It {}.",
                  {conduct.site.identity.name, where, conduct.job.occupation});
    note.paragraph(conduct.description.empty() ? opening
                                               : opening += {"{}", {conduct.description}});
    return note;
}

Points plan_points(const Conduct& conduct) {
    Prose pace = about::pace_of(conduct.site.named_policy);
    if (const Duration gap = conduct.site.named_policy.gap; gap > 0s && gap < 1h) {
        pace += {"That is at most {} an hour to a site.",
                 {counted(static_cast<std::uint64_t>((1h + gap - 1us) / gap), "request")}};
    }
    Points points{pace, "It reads robots.txt first, and slows down on a 429 or 503."};
    std::ranges::move(about::when_it_comes(conduct), std::back_inserter(points));
    return points;
}

void add_identity(const Identity& identity, Document& note) {
    note.paragraph("Every request says:");
    note.verbatim("User-Agent: " + identity.user_agent);
    if (!identity.info_url.empty()) {
        note.paragraph({"All of its conduct is described at <{}>.", {identity.info_url}});
    }
}

void sign_off(const Conduct& conduct, Document& note) {
    note.paragraph({"Thank you{}", {conduct.run_by.empty() ? "." : ","}});
    if (!conduct.run_by.empty()) {
        note.paragraph({"{}", {conduct.run_by}});
    }
}

Prose traffic_of(const plan::Plan& plan) {
    const plan::Estimate& run = plan.run;
    return {
        "I estimate {} and {} downloaded in {}: on average {} a second{}.",
        {counted(plan::whole_number(run.load.requests), "request"), plan::size_text(run.load.bytes),
         plan::time_text(run.time), plan::size_text(plan::a_second(run.load.bytes, run)),
         plan.outline.basis == plan::Basis::assumed ? ", going by a guess at each site's size"
                                                    : ""}};
}

}  // namespace

std::string plan_for_site(const Conduct& conduct, const std::string& host) {
    Document note = opening_of(conduct, "on " + host);
    note.paragraph("What it will fetch:");
    note.list(about::what_it_fetches(conduct));
    note.paragraph("How it will go about it:");
    note.list(plan_points(conduct));
    add_identity(conduct.site.identity, note);
    note.paragraph(
        "If you would like it slower, at other hours or not at all, just reply. You can "
        "also turn it away yourself, in robots.txt:");
    note.verbatim(about::blocking_lines(conduct.site.identity.name));
    sign_off(conduct, note);
    return as_mail({conduct.site.identity.contact, webmaster_of(host),
                    fmt::format("{} plans to visit {}", conduct.site.identity.name, host)},
                   note);
}

std::string plan_for_provider(const Conduct& conduct, const plan::Plan& plan) {
    Document note = opening_of(conduct, "from my connection");
    const plan::Outline& outline = plan.outline;
    Prose traffic(
        "You will see outgoing HTTP and HTTPS requests, with their DNS look-ups, to {}{}.",
        {outline.site_count() == 1 ? outline.first_site : counted(outline.site_count(), "site"),
         outline.workload.finds_more_sites ? " at first, and to more as it follows links" : ""});
    note.paragraph(traffic += traffic_of(plan));
    note.list(plan_points(conduct));
    add_identity(conduct.site.identity, note);
    note.paragraph(
        "If anyone complains, please pass it on to me. Every request is logged, so I can "
        "say why it was made, and I can stop visiting a site within a second. If this "
        "does not suit your network or your terms, please tell me before I start.");
    sign_off(conduct, note);
    return as_mail(
        {conduct.site.identity.contact, "",
         fmt::format("Notice of a web crawler, {}, on my connection", conduct.site.identity.name)},
        note);
}

}  // namespace amble::notice
