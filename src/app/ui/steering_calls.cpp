// Orders to a running job, and the user's exclusions.

#include "app/ui/calls.hpp"
#include "app/ui/user_unit.hpp"
#include "engine/control/client.hpp"
#include "engine/gate/exclusion_file.hpp"
#include "engine/gate/host_map.hpp"
#include "engine/settings/parsers.hpp"

namespace amble::ui {

control::Order order_in(const Call& call) {
    using Verb = control::Order::Verb;
    control::Order order{or_throw(parse_choice<Verb>(call.text("verb"), {{"pause", Verb::pause},
                                                                         {"resume", Verb::resume},
                                                                         {"stop", Verb::stop},
                                                                         {"skip", Verb::skip},
                                                                         {"slow", Verb::slow}}))};
    if (order.verb == Verb::skip || order.verb == Verb::slow) {
        order.host = or_throw(parse_named_host(call.text("host")));
    }
    if (order.verb == Verb::slow) {
        order.gap = or_throw(parse_duration(call.text("gap")));
    }
    return order;
}

Json steer_job(const Call& call) {
    using Verb = control::Order::Verb;
    const auto order = call.text("verb") == "visit" ? control::Order{Verb::visit} : order_in(call);
    if (order.verb == Verb::stop) {
        remove_user_unit(call.folder());  // Or the next restart would undo the order.
    } else {
        call.context.practice_sites.serve_for(call.folder());
    }
    return {{"state", name_of(or_throw(control::steer(call.folder(), order)).status.state)}};
}

Json exclusions_as_json(const ExclusionList& list) {
    Json entries = Json::array();
    for (const Exclusion& entry : list.entries()) {
        entries.push_back({{"host", entry.host},
                           {"home_only", entry.home_only},
                           {"note", entry.note},
                           {"since", entry.since ? format_time(*entry.since) : ""}});
    }
    return entries;
}

Json list_exclusions(const Call& /*call*/) {
    return exclusions_as_json(or_throw(load_exclusions()));
}

Exclusion exclusion_in(const Call& call, const ExclusionList& known) {
    Exclusion entry{.host = or_throw(parse_named_host(call.text("host"))),
                    .home_only = call.input.value("home_only", false),
                    .note = printable(trim(call.text("note"))),
                    .since = wall_time()};
    if (const Exclusion* earlier = known.entry_for(entry.host)) {
        entry.since = earlier->since;
        entry.note = entry.note.empty() ? earlier->note : entry.note;
    }
    return entry;
}

Json add_exclusion(const Call& call) {
    Exclusion entry;
    edit_exclusions([&](ExclusionList& list) {
        entry = exclusion_in(call, list);
        list.add(entry);
    });
    return {{"host", entry.host}};
}

Json lift_exclusion(const Call& call) {
    const std::string host = or_throw(parse_named_host(call.text("host")));
    edit_exclusions([&host](ExclusionList& list) { list.remove(host); });
    return {{"host", host}};
}

}  // namespace amble::ui
