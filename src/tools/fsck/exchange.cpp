#include "tools/fsck/exchange.hpp"

#include <fmt/core.h>

#include "engine/gate/outcome.hpp"
#include "engine/net/content_encoding.hpp"

namespace amble::fsck {
namespace {

/// As for a crawl with the usual `--max-body`.
constexpr Bytes most_decoded = megabytes(100);
/// How often a crawl asks for a URL whose site is overloaded.
constexpr int overload_tries = 3;

warc::Record record_at(const Catalog& catalog, const ArchivePlace& place) {
    const Path path = catalog.path_of(place.archive);
    auto record = warc::RecordReader(path, {place.offset, place.size}).read();
    if (!record) {
        throw Failure(cannot_do(fmt::format("{} changed while it was read", path.string()),
                                "run the same command again"));
    }
    return std::move(*record);
}

Cut cut_in(const warc::Record& record) {
    // A revisit is marked as truncated for the body that it leaves off, which came whole.
    const bool is_revisit = record.field("WARC-Type") == "revisit";
    const std::string_view reason = is_revisit ? "" : record.field("WARC-Truncated");
    for (const auto& [name, cut] : {std::pair{"", Cut::none},
                                    {"length", Cut::length},
                                    {"time", Cut::time},
                                    {"disconnect", Cut::disconnect}}) {
        if (reason == name) {
            return cut;
        }
    }
    return Cut::unwanted;
}

void take_response(Reply& reply, const warc::Record& record) {
    std::string_view payload = record.block;
    reply.http.head = warc::take_http_head(payload);
    reply.http.body = payload;
    reply.http.cut = cut_in(record);
    reply.http.received = size_of(record.block);
    reply.payload_digest = record.field("WARC-Payload-Digest");
}

/// All that is kept of a reply that its owner withheld.
void take_withheld(Reply& reply, const warc::Notes& notes) {
    if (const auto status = notes.number(warc::note::status)) {
        reply.is_withheld = true;
        reply.http.head = ResponseHead(fmt::format("HTTP/1.1 {} \r\n\r\n", *status));
        reply.media_type = notes.text(warc::note::media_type);
    }
}

std::optional<RevisitedRecord> earlier_in(sql::Query row) {
    if (!row.next()) {
        return std::nullopt;
    }
    RevisitedRecord earlier{.place = archive_place_at(row, 0).value()};
    warc::Original& original = earlier.original;
    row.read_from(3, earlier.request, original.url, original.date, original.payload_digest);
    return earlier;
}

/// The very record that it names; or, since a purge may have deleted that, one like it.
std::optional<RevisitedRecord> find_earlier(Catalog& catalog, const warc::Record& revisit,
                                            int status) {
    const std::string_view digest = revisit.field("WARC-Payload-Digest");
    auto named = earlier_in(catalog.database().query(
        "SELECT archive, offset, size, request, url, started_at, digest FROM exchanges "
        "WHERE digest = ? AND url = ? AND date = ? AND type = 'response' AND request NOT NULL",
        digest, revisit.field("WARC-Refers-To-Target-URI"), revisit.field("WARC-Refers-To-Date")));
    return named ? named
                 : earlier_in(catalog.database().query(
                       "SELECT archive, offset, size, request, url, started_at, digest "
                       "FROM exchanges WHERE digest = ? AND status = ? AND type = 'response' "
                       "AND request NOT NULL",
                       digest, status == 304 ? 200 : status));
}

void take_revisit(Catalog& catalog, Exchange& exchange, const warc::Record& record) {
    Reply& reply = exchange.reply;
    exchange.earlier = find_earlier(catalog, record, reply.status().value_or(0));
    exchange.lacks_body = !exchange.earlier;
    if (exchange.earlier && reply.status() != 304) {
        const warc::Record original = record_at(catalog, exchange.earlier->place);
        std::string_view payload = original.block;
        warc::take_http_head(payload);
        reply.http.body = payload;
        reply.place = exchange.earlier->place;
    }
}

/// As far as it bears on what the reply is.
Request request_of(const Exchange& exchange) {
    Request request{
        .url = exchange.url,
        .redirects = static_cast<std::size_t>(exchange.notes.number(warc::note::hops).value_or(0))};
    if (exchange.earlier) {
        request.stored = exchange.earlier->original;
    }
    return request;
}

void read_reply_of(Catalog& catalog, Exchange& exchange) {
    const warc::Record record = record_at(catalog, exchange.place);
    const warc::Notes& notes = exchange.notes;
    Reply& reply = exchange.reply;
    reply.address = IpAddress::parse(record.field("WARC-IP-Address"));
    reply.ended_at = reply.started_at + Duration(notes.number(warc::note::took).value_or(0));
    if (std::string error = notes.text(warc::note::error); !error.empty()) {
        reply.http.error = {FetchError::Kind::broken, std::move(error)};
    }
    if (record.type() == "metadata") {
        take_withheld(reply, notes);
    } else {
        take_response(reply, record);
        reply.place = exchange.place;
        if (record.type() == "revisit") {
            take_revisit(catalog, exchange, record);
        }
        reply.decoded = decode_body(reply.http.head, reply.http.body, most_decoded);
        classify(reply, request_of(exchange));
    }
    if (const auto bytes = notes.number(warc::note::bytes)) {
        reply.http.received = sql::from_integer<Bytes>(*bytes);
    }
}

}  // namespace

void number_requests(Catalog& catalog) {
    catalog.database().run_script(R"(
        UPDATE exchanges SET request = number FROM (
            SELECT id AS numbered, row_number() OVER (ORDER BY run, started_at, sent) AS number
            FROM exchanges WHERE id IN (SELECT max(id) FROM exchanges GROUP BY record_id))
            WHERE id = numbered;
        CREATE INDEX by_digest ON exchanges (digest, url, date);
        CREATE INDEX further_tries ON exchanges (run, url) WHERE tries > 0;
    )");
}

void each_exchange(Catalog& catalog, const std::function<void(Exchange&)>& visit) {
    auto rows = catalog.database().query(
        "SELECT url, notes, tries, archive, offset, size, purpose, method, referrer, run, round, "
        "request, started_at, EXISTS (SELECT 1 FROM exchanges WHERE tries > 0 AND run = e.run "
        "AND url = e.url AND tries = e.tries + 1 AND sent > e.sent) "
        "FROM exchanges AS e WHERE request NOT NULL "
        "ORDER BY run, purpose != 'sitemap', id");
    while (rows.next()) {
        auto url = Url::parse(rows.get<std::string_view>(0));
        if (!url) {
            continue;
        }
        Exchange exchange{.url = std::move(*url),
                          .notes = warc::Notes(rows.get<std::string>(1)),
                          .place = archive_place_at(rows, 3).value()};
        Reply& reply = exchange.reply;
        rows.read_from(6, exchange.purpose, exchange.method, exchange.referrer, exchange.run,
                       exchange.round, reply.request, reply.started_at, reply.will_retry);
        read_reply_of(catalog, exchange);
        // The run may have ended before the try that was due.
        reply.will_retry = reply.will_retry ||
                           (is_overload(reply.status()) && rows.get<int>(2) + 1 < overload_tries);
        visit(exchange);
    }
}

}  // namespace amble::fsck
