#include "verify/logbook.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace amble::verify {
namespace {

// Statements must be literals, so what they share is a macro.
#define AMBLE_REQUESTS                                                                        \
    "SELECT id, run, purpose, method, url, referrer, address, started_at, ended_at, status, " \
    "error, retry_after, bytes, named, lanes FROM requests "
#define AMBLE_READINGS                                                                  \
    "SELECT robots.run, last_sent, origin, read_at, failure, name_match, replacement, " \
    "requests.id IS NOT NULL, status, archive, offset, size FROM robots "               \
    "LEFT JOIN requests ON requests.id = robots.request "

void read_request(const sql::Query& row, LoggedRequest& request) {
    row.read(request.id, request.run, request.purpose, request.method, request.url,
             request.referrer, request.address, request.started_at, request.ended_at,
             request.status, request.error, request.retry_after, request.bytes, request.named,
             request.lanes);
}

std::optional<LoggedReading> next_reading(sql::Query& rows) {
    if (!rows.next()) {
        return std::nullopt;
    }
    LoggedReading reading{.place = archive_place_at(rows, 9)};
    rows.read(reading.run, reading.last_sent, reading.origin, reading.read_at, reading.failure,
              reading.whole_name, reading.replacement, reading.has_request, reading.status);
    return reading;
}

std::size_t authority_start(std::string_view url) {
    return std::min(url.starts_with("https") ? std::size_t{8} : std::size_t{7}, url.size());
}

std::size_t path_start(std::string_view url) {
    return std::min(url.find('/', authority_start(url)), url.size());
}

}  // namespace

std::string_view host_in(std::string_view url) {
    const std::string_view authority = url.substr(0, path_start(url)).substr(authority_start(url));
    return authority.ends_with(']') ? authority : authority.substr(0, authority.rfind(':'));
}

std::string_view LoggedRequest::origin() const {
    return std::string_view(url).substr(0, path_start(url));
}

std::string_view LoggedRequest::host() const {
    return host_in(url);
}

std::string_view LoggedRequest::target() const {
    return std::string_view(url).substr(path_start(url));
}

std::string LoggedRequest::outcome() const {
    if (!status) {
        return error.empty() ? "no answer" : error;
    }
    return error.empty() ? std::to_string(*status) : fmt::format("{}, {}", *status, error);
}

bool LoggedReading::has_failed() const {
    return !failure.empty() || (has_request && (!status || status == 429 || status >= 500));
}

void Logbook::replay(const std::function<void(const LoggedReading&)>& on_reading,
                     const RequestVisitor& on_request) {
    auto readings = workspace_.database().query(AMBLE_READINGS "ORDER BY robots.rowid");
    auto requests = workspace_.database().query(AMBLE_REQUESTS "ORDER BY id");
    std::optional<LoggedReading> reading = next_reading(readings);
    for (LoggedRequest request; requests.next();) {
        read_request(requests, request);
        // After a crash, ids that were given out and never committed are given out again.
        while (reading &&
               std::tie(reading->run, reading->last_sent) < std::tie(request.run, request.id)) {
            on_reading(*reading);
            reading = next_reading(readings);
        }
        on_request(request);
    }
}

void Logbook::each_request_with(std::string_view text, const RequestVisitor& visit) {
    auto rows = workspace_.database().query(
        AMBLE_REQUESTS "WHERE instr(url, ?1) OR address = trim(?1, '[]') ORDER BY id", text);
    for (LoggedRequest request; rows.next();) {
        read_request(rows, request);
        visit(request);
    }
}

LoggedRequest Logbook::request(RequestId id) {
    LoggedRequest request;
    if (auto row = workspace_.database().query(AMBLE_REQUESTS "WHERE id = ?", id); row.next()) {
        read_request(row, request);
    }
    return request;
}

std::vector<LoggedReading> Logbook::readings_of(std::string_view origin) {
    auto rows = workspace_.database().query(AMBLE_READINGS "WHERE origin = ? ORDER BY robots.rowid",
                                            origin);
    std::vector<LoggedReading> readings;
    while (auto reading = next_reading(rows)) {
        readings.push_back(std::move(*reading));
    }
    return readings;
}

LoggedRun Logbook::run(RunId id) {
    sql::Database& database = workspace_.database();
    LoggedRun run{.id = id, .promises = load_promises(database, id)};
    if (auto row = database.query("SELECT started_at, settings FROM runs WHERE id = ?", id);
        row.next()) {
        row.read(run.started_at, run.settings);
    }
    return run;
}

LoggedRun Logbook::run_at(Time time) {
    return run(workspace_.database().value<RunId>(
        "SELECT coalesce((SELECT max(id) FROM runs WHERE started_at <= ?), min(id)) FROM runs",
        time));
}

std::optional<std::string> Logbook::text_of(const LoggedReading& reading) {
    if (reading.replacement) {
        return reading.replacement;
    }
    if (reading.has_request && reading.status >= 300) {
        return "";
    }
    if (!reading.place) {
        return std::nullopt;
    }
    auto response = workspace_.archives().read(*reading.place);
    return response ? std::optional(std::move(response->content)) : std::nullopt;
}

std::shared_ptr<const RobotsFile> Logbook::rules_of(const LoggedReading& reading,
                                                    std::string_view token, bool whole_name) {
    const std::optional<std::string> text = text_of(reading);
    if (!text) {
        return nullptr;
    }
    auto& known = parsed_[hash64(fmt::format("{} {} {}", token, whole_name, hash64(*text)))];
    auto rules = known.lock();
    if (!rules) {
        known = rules = std::make_shared<const RobotsFile>(*text, token, whole_name);
    }
    return rules;
}

#undef AMBLE_REQUESTS
#undef AMBLE_READINGS

}  // namespace amble::verify
