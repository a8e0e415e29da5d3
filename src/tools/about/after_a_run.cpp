#include <fmt/core.h>

#include "base/text.hpp"
#include "jobs/job_type.hpp"
#include "results/dead_links/dead_links.hpp"
#include "results/verify/other_policy.hpp"
#include "results/verify/request_log_reader.hpp"
#include "results/verify/restriction_checker.hpp"
#include "results/verify/verify.hpp"
#include "tools/about/letter.hpp"
#include "tools/about/notice.hpp"
#include "tools/about/public_page.hpp"

namespace amble::notice {
namespace {

/// Nobody would read a longer list.
constexpr std::size_t most_links_listed = 50;
constexpr std::size_t most_pages_a_link = 3;

/// What the log shows, and who the latest run said it was.
struct Past {
    verify::Findings findings;
    PolicySnapshot snapshot;
};

std::optional<Past> past_of(Workspace& workspace, const std::string& host) {
    verify::RequestLogReader log(workspace);
    verify::Findings findings = verify::replay(
        log, {.restrictions = verify::users_exclusions(), .host = host, .most_listed = 0});
    if (findings.requests == 0) {
        return std::nullopt;
    }
    const auto snapshots = log.run_at(*findings.last_at).snapshots;
    return Past{std::move(findings),
                snapshots ? snapshots->of(host) : PolicySnapshot{.name = Identity().name}};
}

Prose doings_in(const Past& past, std::string_view whom) {
    const verify::Findings& findings = past.findings;
    const std::string first = format_time(*findings.first_at, "%F %R");
    const std::string last = format_time(*findings.last_at, "%F %R");
    Prose doings("{} UTC my web crawler, {}, sent {} to {}, and received {}.",
                 {first == last ? "At " + first : fmt::format("From {} to {}", first, last),
                  past.snapshot.name, counted(findings.requests, "request"), whom,
                  format_bytes(findings.bytes)});
    if (const std::uint64_t breaches = findings.breach_count(); breaches > 0) {
        return doings +=
               {"My check of its log shows that it broke its own rules {}, for which I am sorry.",
                {counted(breaches, "time")}};
    }
    const bool is_proven = findings.is_complete() && findings.purged == 0;
    return is_proven
               ? doings += "My check of its log shows that it kept to its pace and to robots.txt."
               : doings;
}

/// Lines for each dead link in the host's own pages.
std::vector<std::string> dead_links_at(Workspace& workspace, std::string_view host) {
    std::vector<std::string> entries;
    for (const DeadLink& link : find_dead_links(workspace)) {
        std::vector<std::string> pages = linking_urls(workspace, link);
        std::erase_if(pages, [host](const auto& page) {
            return !verify::lies_within(verify::host_in(page), host);
        });
        if (pages.empty()) {
            continue;
        }
        std::string& entry = entries.emplace_back(fmt::format("{} ({})", link.url, link.cause()));
        for (const std::string& hop : link.via) {
            entry += fmt::format("\n  by a redirect from {}", hop);
        }
        for (std::size_t i = 0; i < std::min(pages.size(), most_pages_a_link); ++i) {
            entry += fmt::format("\n  linked from {}", pages[i]);
        }
        if (pages.size() > most_pages_a_link) {
            entry += fmt::format("\n  and from {}",
                                 counted(pages.size() - most_pages_a_link, "more page"));
        }
    }
    return entries;
}

void add_dead_links(const std::vector<std::string>& entries, about::Document& note) {
    if (entries.empty()) {
        note.paragraph("None of the links that it followed from your pages was dead.");
        return;
    }
    note.paragraph({"In case it is of use, it found {} in your pages:",
                    {counted(entries.size(), "dead link")}});
    for (std::size_t i = 0; i < std::min(entries.size(), most_links_listed); ++i) {
        note.verbatim(entries[i]);
    }
    if (entries.size() > most_links_listed) {
        note.paragraph({"I will gladly send the other {}.",
                        {format_count(entries.size() - most_links_listed)}});
    }
}

}  // namespace

std::optional<std::string> report_for_site(Workspace& workspace, const std::string& host) {
    const std::optional<Past> past = past_of(workspace, host);
    if (!past) {
        return std::nullopt;
    }
    const std::vector<std::string> dead = dead_links_at(workspace, host);
    about::Document note;
    note.paragraph("Hello,");
    note.paragraph(doings_in(*past, host) += "In your log it appears as:");
    note.verbatim(past->snapshot.user_agent);
    // Not every job reads links, and a purge has deleted them.
    if ((job_type_of(workspace).stores_links && past->findings.purged == 0) || !dead.empty()) {
        add_dead_links(dead, note);
    }
    note.paragraph(
        "If you would rather it did not come again, just reply, or add this to robots.txt:");
    note.verbatim(about::blocking_lines(past->snapshot.name));
    note.paragraph("Thank you.");
    return as_mail(
        {past->snapshot.contact, webmaster_of(host),
         dead.empty() ? fmt::format("{} has visited {}", past->snapshot.name, host)
                      : fmt::format("{} on {}", counted(dead.size(), "dead link"), host)},
        note);
}

std::optional<std::string> report_for_provider(Workspace& workspace) {
    const std::optional<Past> past = past_of(workspace, "");
    if (!past) {
        return std::nullopt;
    }
    about::Document note;
    note.paragraph("Hello,");
    note.paragraph(doings_in(*past, counted(past->findings.sites, "site")) += "Its requests said:");
    note.verbatim("User-Agent: " + past->snapshot.user_agent);
    note.paragraph(
        "If anyone has complained, please pass it on to me. Every request is logged, so I "
        "can say why it was made, and I will exclude their site.");
    note.paragraph("Thank you.");
    return as_mail({past->snapshot.contact, "",
                    fmt::format("What my web crawler, {}, has done", past->snapshot.name)},
                   note);
}

}  // namespace amble::notice
