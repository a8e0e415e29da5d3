#include <algorithm>

#include "formats/robots/lines.hpp"
#include "formats/robots/pattern.hpp"
#include "jobs/audit/checks/reading/directives.hpp"
#include "jobs/audit/checks/reading/tdmrep.hpp"
#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

using Source = UsageSignal::Source;

/// Bounds the work, since each statement is matched against every page.
constexpr std::size_t most_statements = 200;

/// A signal for the paths that match a pattern.
struct Statement {
    std::string origin;
    std::string pattern;
    UsageSignal signal;
};

struct FoundSignal {
    UsageSignal signal;
    std::string_view place;
};

/// Such as "Content-Usage: /blog/ train-ai=n".
void add_line(std::string_view line, const std::string& origin, std::vector<Statement>& all) {
    auto [name, value] = split_once(line, ':');
    const bool is_usage = equals_ignoring_case(trim(name), "content-usage");
    if (!is_usage && !equals_ignoring_case(trim(name), "content-signal")) {
        return;
    }
    std::string_view path = "/";
    value = trim(value);
    if (robots::is_path_pattern(value)) {
        path = value.substr(0, value.find_first_of(" \t"));
        value.remove_prefix(path.size());
    }
    std::vector<UsageSignal> signals;
    read_usage(is_usage ? Source::content_usage : Source::content_signal, value, signals);
    for (const UsageSignal& signal : signals) {
        all.push_back({origin, robots::canonical_pattern(path), signal});
    }
}

/// Only lines for all robots count: a group for one robot may well differ on purpose.
std::vector<Statement> statements_in_robots(const Model& model) {
    std::vector<Statement> all;
    for (const RobotsFile& file : model.robots()) {
        robots::LineReader reader(file.status == 200 ? file.body : std::string_view());
        bool is_for_all = true;
        bool is_naming = false;
        for (auto line = reader.next(); line && all.size() < most_statements;
             line = reader.next()) {
            const bool names_robot = line->field == robots::Field::user_agent;
            if (names_robot) {
                is_for_all = line->value == "*" || (is_naming && is_for_all);
            } else if (is_for_all) {
                add_line(line->text, file.url.origin(), all);
            }
            is_naming = names_robot;
        }
    }
    return all;
}

bool is_on_same_matter(UsageSignal a, UsageSignal b) {
    return a.source == b.source && a.use == b.use;
}

/// Among the lines with the same field and use, the one with the longest pattern wins.
void add_from_robots(const std::vector<Statement>& all, const Url& url,
                     std::vector<FoundSignal>& found) {
    const robots::Target target(url);
    const std::string origin = url.origin();
    std::vector<const Statement*> winners;
    for (const Statement& each : all) {
        if (each.origin != origin || !target.matches(each.pattern)) {
            continue;
        }
        const auto rival = std::ranges::find_if(winners, [&](const Statement* winner) {
            return is_on_same_matter(winner->signal, each.signal);
        });
        if (rival == winners.end()) {
            winners.push_back(&each);
        } else if (each.pattern.size() > (*rival)->pattern.size()) {
            *rival = &each;
        }
    }
    for (const Statement* winner : winners) {
        found.push_back({winner->signal, "robots.txt"});
    }
}

/// The first rule to match wins, unless the page has a reservation of its own.
void add_from_tdmrep(std::span<const Reservation> rules, const Url& url,
                     std::vector<FoundSignal>& found) {
    if (std::ranges::any_of(found, [](const FoundSignal& each) {
            return each.signal.source == Source::tdm_reservation;
        })) {
        return;
    }
    const robots::Target target(url);
    for (const Reservation& rule : rules) {
        if (target.matches(rule.location)) {
            found.push_back(
                {{Source::tdm_reservation, UsageSignal::Use::training, !rule.is_reserved},
                 "tdmrep.json"});
            return;
        }
    }
}

std::string source_of(const FoundSignal& found) {
    std::string_view name = "TDMRep";
    if (found.signal.source != Source::tdm_reservation) {
        name = found.signal.source == Source::content_usage ? "Content-Usage" : "Content-Signal";
    }
    return fmt::format("{} in {}", name, found.place);
}

void note_conflicts(const std::vector<FoundSignal>& found, UrlId id, SiteNotes& notes) {
    for (const FoundSignal& yes : found) {
        const auto no = std::ranges::find_if(found, [&](const FoundSignal& each) {
            return each.signal.use == yes.signal.use && !each.signal.allowed;
        });
        if (yes.signal.allowed && no != found.end()) {
            const bool is_search = yes.signal.use == UsageSignal::Use::search;
            notes.at(id).add_distinct("{} allows {}, while {} forbids it.", source_of(yes),
                                      is_search ? "use in search" : "AI training", source_of(*no));
        }
    }
}

/// Notes each page for which its headers, its meta tags, robots.txt and tdmrep.json do not all
/// give one answer on AI training, or on search.
void note_conflicting_signals(const Site& site, SiteNotes& notes) {
    const std::vector<Statement> statements = statements_in_robots(site.model());
    std::vector<Reservation> reservations = read_tdmrep(site.audit_context().tdmrep);
    reservations.resize(std::min(reservations.size(), most_statements));
    for (Reservation& rule : reservations) {
        rule.location = robots::canonical_pattern(rule.location);
    }
    for (const UrlId id : site.judged()) {
        if (!site.model().page(id)) {
            continue;
        }
        std::vector<FoundSignal> found;
        for (const UsageSignal& signal : site.answer(id).usage) {
            found.push_back({signal, "the response"});
        }
        const Url url = site.model().url(id);
        add_from_robots(statements, url, found);
        add_from_tdmrep(reservations, url, found);
        note_conflicts(found, id, notes);
    }
}

constexpr Rule ai_signals_conflict{
    .id = "ai-signals-conflict",
    .title = "Signals on AI use disagree",
    .when =
        "Content-Usage, Content-Signal and TDMRep give a page different answers on training or "
        "search.",
    .why = "Each crawler reads only some of them, so some will act against your wish.",
    .fix = "Say the same in Content-Usage, Content-Signal and the TDM reservation.",
    .on_site = note_conflicting_signals,
};

}  // namespace

Family ai_signal_rules() {
    return {"Robots and indexing directives", {&ai_signals_conflict}};
}

}  // namespace amble::audit
