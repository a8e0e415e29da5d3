#include "engine/control/status.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "base/json_text.hpp"
#include "base/schedule/when.hpp"

namespace amble::control {
namespace {

using Json = nlohmann::ordered_json;

constexpr int status_schema = 1;

// Each field is named once, for writing and for reading.

void each_field_of_host(auto& host, auto visit) {
    visit("host", host.host);
    visit("at", host.at);
    visit("status", host.status);
    visit("pages", host.pages);
    visit("queued", host.queued);
    visit("gap_seconds", host.gap);
}

void each_plain_field(auto& status, auto visit) {
    visit("job", status.job);
    visit("state", status.state);
    visit("reason", status.reason);
    visit("failure", status.failure);
    visit("workspace", status.workspace);
    visit("pid", status.pid);
    visit("started_at", status.started_at);
    visit("updated_at", status.updated_at);
    visit("waiting_until", status.waiting_until);
    visit("pauses_at", status.pauses_at);
    visit("pages", status.pages);
    visit("queued", status.queued);
    visit("failed", status.failed);
    visit("failed_pages", status.failed_pages);
    visit("sites", status.sites);
    visit("requests", status.requests);
    visit("open_requests", status.open);
    visit("bytes", status.received);
    visit("pages_per_second", status.pages_per_second);
    visit("requests_per_second", status.requests_per_second);
    visit("bytes_per_second", status.bytes_per_second);
    visit("average_size_bytes", status.average_size);
    visit("seconds_left", status.time_left);
    visit("disk_needed_bytes", status.disk_needed);
    visit("disk_used_bytes", status.disk_used);
    visit("disk_free_bytes", status.disk_free);
    visit("skipped", status.skipped);
}

struct Written {
    static Json of(const auto& plain) { return plain; }
    static Json of(double rate) { return std::round(rate * 1e6) / 1e6; }
    static Json of(State state) { return name_of(state); }
    static Json of(const Path& path) { return path.string(); }
    static Json of(Time time) { return format_time(time); }
    static Json of(Duration duration) { return to_seconds(duration); }
    static Json of(Bytes size) { return size.count; }
    template <class T>
    static Json of(const std::optional<T>& value) {
        return value ? of(*value) : Json();
    }
};

struct Read {
    static void into(const Json& json, auto& plain) { json.get_to(plain); }
    static void into(const Json& json, State& state) {
        const auto* name = std::ranges::find(state_names, json.get<std::string>());
        state = name == state_names.end() ? State::running
                                          : static_cast<State>(name - state_names.begin());
    }
    static void into(const Json& json, Path& path) { path = json.get<std::string>(); }
    static void into(const Json& json, Time& time) {
        time = parse_when(json.get<std::string>(), Time(), Zone()).value_or(Time());
    }
    static void into(const Json& json, Duration& duration) {
        duration = std::chrono::round<Duration>(std::chrono::duration<double>(json.get<double>()));
    }
    static void into(const Json& json, Bytes& size) { json.get_to(size.count); }
    template <class T>
    static void into(const Json& json, std::optional<T>& value) {
        if (!json.is_null()) {
            into(json, value.emplace());
        }
    }
};

auto writer_to(Json& object) {
    return [&object](const char* name, const auto& field) { object[name] = Written::of(field); };
}

/// A field that an older amble did not write keeps its default.
auto reader_of(const Json& object) {
    return [&object](const char* name, auto& field) {
        if (const auto found = object.find(name); found != object.end()) {
            Read::into(*found, field);
        }
    };
}

Status read_status_object(const Json& json) {
    Status status;
    each_plain_field(status, reader_of(json));
    for (std::size_t i = 0; i < response_classes.size(); ++i) {
        json.at("responses").at(std::string(response_classes.at(i))).get_to(status.responses.at(i));
    }
    for (const auto& slowed : json.at("slowed").items()) {
        Read::into(slowed.value(), status.slowed[slowed.key()]);
    }
    for (const Json& host : json.at("recent_hosts")) {
        each_field_of_host(status.recent_hosts.emplace_back(), reader_of(host));
    }
    return status;
}

}  // namespace

std::string_view name_of(State state) {
    return state_names.at(static_cast<std::size_t>(state));
}

void Status::set_inactive(State new_state, std::string why) {
    state = new_state;
    reason = std::move(why);
    pages_per_second = requests_per_second = bytes_per_second = 0;
    time_left.reset();
    waiting_until.reset();
    if (has_ended()) {
        open = 0;
        pid.reset();
        pauses_at.reset();
    }
}

std::string to_json(const Status& status) {
    Json json{{"schema", status_schema}};
    each_plain_field(status, writer_to(json));
    json["slowed"] = Json::object();
    for (const auto& [host, gap] : status.slowed) {
        json["slowed"][host] = Written::of(gap);
    }
    for (std::size_t i = 0; i < response_classes.size(); ++i) {
        json["responses"][std::string(response_classes.at(i))] = status.responses.at(i);
    }
    json["recent_hosts"] = Json::array();
    for (const RecentHost& host : status.recent_hosts) {
        each_field_of_host(host, writer_to(json["recent_hosts"].emplace_back()));
    }
    return ascii_json_text(json);
}

Result<Status> status_from_json(std::string_view text) {
    try {
        return read_status_object(Json::parse(text));
    } catch (const Json::exception&) {
        return cannot_do("the job's status cannot be read", "use the amble that runs the job");
    }
}

}  // namespace amble::control
