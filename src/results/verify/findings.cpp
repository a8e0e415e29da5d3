#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/json_text.hpp"
#include "base/text.hpp"
#include "results/verify/request_json.hpp"
#include "results/verify/site_pace_checker.hpp"
#include "results/verify/verify.hpp"

namespace amble::verify {
namespace {

using Json = nlohmann::ordered_json;

std::string breaches_text(const BreachKindName& name, const Breaches& breaches,
                          RequestLogReader& log_reader) {
    std::string text =
        fmt::format("Broken: {} ({})\n", name.words, counted(breaches.count, "request"));
    for (const Breach& breach : breaches.listed) {
        text += fmt::format("  {}\n    {}\n", request_line(log_reader.request(breach.request)),
                            printable(shortened(breach.detail, 500)));
        if (breach.earlier) {
            text +=
                fmt::format("    after {}\n", request_line(log_reader.request(*breach.earlier)));
        }
    }
    if (const std::uint64_t more = breaches.count - breaches.listed.size(); more > 0) {
        text += fmt::format("  and {} more; --all lists them\n", format_count(more));
    }
    return text + "\n";
}

std::string figures_text(const Findings& findings) {
    std::string text = fmt::format("Checked {} to {} in {}, from {} to {}.\n",
                                   counted(findings.requests, "request"),
                                   counted(findings.sites, "site"), counted(findings.runs, "run"),
                                   format_time(*findings.first_at), format_time(*findings.last_at));
    const auto add = [&text](std::string_view label, const std::string& figure) {
        text += fmt::format("  {:<32}{}\n", label, figure);
    };
    if (findings.shortest_gap && findings.most_at_once == 1) {
        add("Shortest gap at a site", at_least(*findings.shortest_gap));
    }
    add("Most requests at once to a site", format_count(findings.most_at_once));
    add("Readings of robots.txt", format_count(findings.robots_readings));
    add("Answers of 429 or 503", format_count(findings.slow_downs));
    return text;
}

std::string unchecked_text(const Findings& findings) {
    std::string text;
    const auto add = [&text](std::uint64_t count, std::string_view what, std::string_view why) {
        if (count > 0) {
            text += fmt::format("Not checked{}: {}, {}.\n", what, counted(count, "request"), why);
        }
    };
    constexpr std::string_view robots = " against robots.txt";
    add(findings.without_policy, "", "whose run recorded no policy");
    add(findings.pruned, "", "from before the last `amble prune`");
    add(findings.without_robots, robots, "since the archive that held it is missing or damaged");
    add(findings.purged, robots, "since `amble exclude --purge` deleted it");
    return text;
}

std::string conclusion_text(const Findings& findings) {
    if (const std::uint64_t count = findings.breach_count(); count > 0) {
        return fmt::format("Promises were broken: {} {}.\n", format_count(count),
                           count == 1 ? "breach" : "breaches");
    }
    if (findings.requests == 0) {
        return "There are no requests to check.\n";
    }
    return findings.is_complete() && findings.purged == 0
               ? "Every promise was kept.\n"
               : "No breach was found in what could be checked.\n";
}

Json text_or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json time_or_null(std::optional<Time> time) {
    return time ? Json(format_time(*time)) : Json();
}

}  // namespace

std::string request_line(const LoggedRequest& request) {
    const std::string sender =
        request.lease_end ? fmt::format(", by worker {}", request.run.value) : "";
    return printable(fmt::format("{}  {} {}  {}, {} in {}{}", format_time(request.started_at),
                                 request.method, request.url, request.outcome(),
                                 format_bytes(request.bytes),
                                 format_duration(request.ended_at - request.started_at), sender));
}

std::string to_text(const Findings& findings, RequestLogReader& log_reader) {
    std::string text;
    for (std::size_t i = 0; i < breach_kind_names.size(); ++i) {
        if (const Breaches& breaches = findings.by_kind.at(i); breaches.count > 0) {
            text += breaches_text(breach_kind_names.at(i), breaches, log_reader);
        }
    }
    text += findings.requests > 0 ? figures_text(findings) : "";
    return text + unchecked_text(findings) + conclusion_text(findings);
}

Json request_json(const LoggedRequest& request) {
    Json fields{{"url", request.url},
                {"method", request.method},
                {"status", request.status ? Json(*request.status) : Json()},
                {"address", text_or_null(request.address)},
                {"started_at", format_time(request.started_at)},
                {"ended_at", format_time(request.ended_at)},
                {"bytes", request.bytes.count},
                {"error", text_or_null(request.error)},
                {"purpose", request.purpose},
                {"referrer", text_or_null(request.referrer)}};
    if (request.lease_end) {
        fields["worker"] = request.run.value;
    }
    return fields;
}

std::string json_line(const Json& value) {
    return ascii_json_text(value) + "\n";
}

std::string to_json(const Findings& findings, RequestLogReader& log_reader) {
    Json counts = Json::object();
    Json breaches = Json::array();
    for (std::size_t i = 0; i < breach_kind_names.size(); ++i) {
        const std::string id(breach_kind_names.at(i).id);
        counts[id] = findings.by_kind.at(i).count;
        for (const Breach& breach : findings.by_kind.at(i).listed) {
            breaches.push_back(
                {{"promise", id},
                 {"detail", breach.detail},
                 {"request", request_json(log_reader.request(breach.request))},
                 {"after",
                  breach.earlier ? request_json(log_reader.request(*breach.earlier)) : Json()}});
        }
    }
    return json_line({
        {"schema", 1},
        {"kept", findings.breach_count() == 0 && findings.is_complete()},
        {"requests", findings.requests},
        {"sites", findings.sites},
        {"runs", findings.runs},
        {"first_at", time_or_null(findings.first_at)},
        {"last_at", time_or_null(findings.last_at)},
        {"shortest_gap_seconds",
         findings.shortest_gap ? Json(to_seconds(*findings.shortest_gap)) : Json()},
        {"most_at_once", findings.most_at_once},
        {"unchecked",
         {{"no_policy", findings.without_policy},
          {"no_robots_txt", findings.without_robots},
          {"purged", findings.purged},
          {"pruned", findings.pruned}}},
        {"counts", counts},
        {"breaches", breaches},
    });
}

}  // namespace amble::verify
