#include "engine/store/bodies.hpp"

#include <fmt/core.h>

#include "base/hash.hpp"

namespace amble {
namespace {

std::uint64_t body_key(const Bodies::Traits& traits) {
    return hash64(fmt::format("{} {} {} {}", traits.digest, traits.is_private, traits.status,
                              traits.content_type));
}

}  // namespace

Bodies::Bodies(sql::Database& database) : database_(database) {
    for (auto rows = database.query("SELECT key, id FROM bodies WHERE url IS NULL"); rows.next();) {
        ids_.set(rows.get<std::uint64_t>(0), rows.get<BodyId>(1).value);
    }
}

std::optional<StoredBody> Bodies::find(const Traits& traits) {
    const BodyId id{ids_.get(body_key(traits))};
    auto body = id.value == 0 ? std::nullopt : find(id);
    return body && body->original.payload_digest == traits.digest ? body : std::nullopt;
}

std::optional<StoredBody> Bodies::find(BodyId id) {
    return find_body(database_, id);
}

std::optional<StoredBody> find_body(sql::Database& database, BodyId id) {
    auto row = database.query(
        "SELECT coalesce(bodies.url, requests.url), coalesce(date, started_at), digest, "
        "archive, offset, size FROM bodies LEFT JOIN requests ON requests.id = request "
        "WHERE bodies.id = ? AND (archive IS NOT NULL OR bodies.url IS NOT NULL)",
        id);
    if (!row.next()) {
        return std::nullopt;
    }
    StoredBody body{.id = id, .place = archive_place_at(row, 3)};
    row.read(body.original.url, body.original.date, body.original.payload_digest);
    return body;
}

BodyId add_body_from_elsewhere(sql::Database& database, const warc::Original& original) {
    database.run("INSERT INTO bodies (key, digest, request, url, date) VALUES (0, ?, 0, ?, ?)",
                 original.payload_digest, original.url, original.date);
    return sql::from_integer<BodyId>(database.last_row_id());
}

BodyId Bodies::add(const Traits& traits, RequestId request) {
    const std::uint64_t key = body_key(traits);
    database_.run("INSERT INTO bodies (key, digest, request) VALUES (?, ?, ?)", key, traits.digest,
                  request);
    const auto id = sql::from_integer<BodyId>(database_.last_row_id());
    ids_.set(key, id.value);
    return id;
}

}  // namespace amble
