#include "results/verify/planted_log.hpp"

#include <fmt/core.h>

#include "engine/warc/records.hpp"
#include "results/verify/request_log_reader.hpp"

namespace amble::test {

void PlantedLog::begin_run(const Policy& policy, Duration at) {
    begin_run({{.named_policy = policy, .others_policy = policy}}, at);
}

void PlantedLog::begin_run(const PerSite<SiteSettings>& sites, Duration at) {
    requests_.emplace(*workspace_, "", dawn + at);
    save_policy_snapshots(workspace_->database(), requests_->run(), sites);
    name_match_ = sites.general.named_policy.name_match;
}

RequestId PlantedLog::add(const Planted& request, std::string_view purpose,
                          std::optional<ArchivePlace> place) {
    const RequestId id = requests_->next_id();
    requests_->add(
        {.id = id,
         .purpose = purpose,
         .method = "GET",
         .url = request.url,
         .address = request.address.empty() ? verify::host_in(request.url) : request.address,
         .started_at = dawn + request.at,
         .ended_at = dawn + request.at + request.takes,
         .status = request.status,
         .retry_after = request.retry_after,
         .bytes = request.bytes,
         .place = place,
         .named = request.named,
         .lanes = request.lanes});
    return id;
}

RequestId PlantedLog::get(const Planted& request) {
    return add(request, "page", std::nullopt);
}

RequestId PlantedLog::get_robots(std::string_view text, const Planted& request) {
    const Url url = Url::parse(request.url).value();
    const HttpResponse response{
        .request_head = "GET /robots.txt HTTP/1.1\r\n\r\n",
        .head = ResponseHead(fmt::format("HTTP/1.1 {} OK\r\n\r\n", request.status.value_or(599))),
        .body = std::string(text)};
    const warc::CaptureRecords records = warc::capture_records({url, dawn, std::nullopt, response});
    if (workspace_->archives().needs_new_file()) {
        workspace_->begin_new_archive(dawn);
    }
    ArchivePlace place = workspace_->archives().append(records.members);
    place.size = records.response_size;
    return add(request, "robots", place);
}

void PlantedLog::take_rules(RequestId request, const Planted& planted) {
    // The row does not record the failure, so the replay must detect it by itself.
    requests_->add_robots({.origin = Url::parse(planted.url).value().origin(),
                           .read_at = dawn + planted.at + planted.takes,
                           .request = request,
                           .name_match = name_match_});
}

void PlantedLog::read_robots(std::string_view text, const Planted& request) {
    take_rules(get_robots(text, request), request);
}

void PlantedLog::restrain(Restriction restriction, Duration since, std::optional<Duration> until) {
    restriction.since = dawn + since;
    restriction.until = until ? std::optional(dawn + *until) : std::nullopt;
    add_restriction(workspace_->database(), restriction);
}

verify::Findings PlantedLog::findings(const verify::Terms& terms) {
    verify::RequestLogReader log_reader(*workspace_);
    return verify::replay(log_reader, terms);
}

PlantedLog::Counts PlantedLog::breaches(const verify::Terms& terms) {
    const verify::Findings found = findings(terms);
    Counts counts;
    for (std::size_t i = 0; i < verify::breach_kind_names.size(); ++i) {
        if (const std::uint64_t count = found.by_kind.at(i).count; count > 0) {
            counts.emplace(verify::breach_kind_names.at(i).id, count);
        }
    }
    return counts;
}

}  // namespace amble::test
