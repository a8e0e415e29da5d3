#include "results/export/versions.hpp"

#include <fcntl.h>

#include <algorithm>

#include "base/decompress.hpp"
#include "engine/store/bodies.hpp"
#include "engine/store/good_copies.hpp"
#include "engine/store/request_log.hpp"
#include "engine/warc/record_reader.hpp"
#include "formats/html/media_type.hpp"
#include "results/export/scratch_database.hpp"

namespace amble {
namespace {

struct RecordHeads {
    ResponseHead warc;
    ResponseHead http;
};

/// Reads just the start of a record. Both are empty if its archive is gone or damaged.
RecordHeads heads_at(Archives& archives, const ArchivePlace& place) {
    constexpr Bytes enough = kibibytes(32);
    const auto file = File::open(archives.path_of(place.archive), O_RDONLY);
    if (!file) {
        return {};
    }
    const Decompressed start =
        decompress(Codec::gzip, file->read_at(place.offset, std::min(place.size, enough)), enough);
    std::string_view rest = start.data;
    ResponseHead fields = warc::take_http_head(rest);
    return {std::move(fields), warc::take_http_head(rest)};
}

class VersionFinder {
public:
    using Visit = std::function<void(const PageRow&, bool)>;

    VersionFinder(Workspace& workspace, const Visit& visit)
        : database_(workspace.database()), archives_(workspace.archives()), visit_(visit) {
        auto bodies = database_.query("SELECT digest, id FROM bodies");
        while (bodies.next()) {
            scratch_->run("INSERT OR IGNORE INTO bodies VALUES (?, ?)",
                          bodies.get<std::string_view>(0), bodies.get<BodyId>(1));
        }
    }

    void add(const RequestRow& request) {
        const bool was_served = request.status >= 200 && request.status < 300 &&
                                request.method == "GET" && request.place;
        const bool is_browsers = request.purpose == "browser";
        if (!was_served ||
            (request.purpose != "page" && request.purpose != "asset" && !is_browsers) ||
            !is_kept(*request.place)) {
            return;
        }
        const std::optional<PageRow> latest = find_page(database_, key_of(request.url));
        if (!latest || latest->withheld || (is_browsers && !latest->is_asset)) {
            return;
        }
        const RecordHeads heads = heads_at(archives_, *request.place);
        const std::string_view digest = heads.warc.find("WARC-Payload-Digest").value_or("");
        const bool is_revisit = heads.warc.find("WARC-Type") == "revisit";
        const std::optional<ArchivePlace> place = is_revisit ? body_with(digest) : request.place;
        PageRow version = best_copy(database_, *latest);
        const bool is_latest =
            version.place && digest_at(*version.place, request, digest) == digest;
        if (!place || (!is_latest && !request.error.empty()) ||
            !is_new(version.id, digest, *place)) {
            return;
        }
        version.fetched_at = request.started_at;
        if (!is_latest) {
            version.status = request.status;
            version.content_type = html::media_type(heads.http.find("Content-Type").value_or(""));
            version.title.clear();
            version.truncated = !is_revisit && heads.warc.find("WARC-Truncated").has_value();
            version.bot_check = false;
            version.place = place;
        }
        note_visit(version, is_latest);
    }

    /// For a copy that no request of this workspace accounts for, as after a move between workers.
    void add_if_missed(const PageRow& copy) {
        if (copy.place && !scratch_->value<bool>("SELECT 1 FROM latest WHERE page = ?", copy.id)) {
            visit_(copy, true);
        }
    }

private:
    /// A watch empties the archives that it no longer needs.
    bool is_kept(const ArchivePlace& place) {
        return database_.value<Bytes>("SELECT size FROM archives WHERE id = ?", place.archive) >=
               place.offset + place.size;
    }

    /// The payload digest at `place`. That of `request` is `known`.
    std::string digest_at(const ArchivePlace& place, const RequestRow& request,
                          std::string_view known) {
        if (place.archive == request.place->archive && place.offset == request.place->offset) {
            return std::string(known);
        }
        return std::string(
            heads_at(archives_, place).warc.find("WARC-Payload-Digest").value_or("?"));
    }

    std::optional<ArchivePlace> body_with(std::string_view digest) {
        const auto id = scratch_->value<std::optional<BodyId>>(
            "SELECT id FROM bodies WHERE digest = ?", digest);
        const std::optional<StoredBody> body = id ? find_body(database_, *id) : std::nullopt;
        return body ? body->place : std::nullopt;
    }

    bool is_new(PageId page, std::string_view digest, const ArchivePlace& place) {
        const std::int64_t before = scratch_->rows_written();
        const std::string key =
            digest.empty() ? std::to_string(place.offset.count) : std::string(digest);
        scratch_->run("INSERT OR IGNORE INTO seen VALUES (?, ?)", page, key);
        return scratch_->rows_written() > before;
    }

    void note_visit(const PageRow& version, bool is_latest) {
        if (is_latest) {
            scratch_->run("INSERT OR IGNORE INTO latest VALUES (?)", version.id);
        }
        visit_(version, is_latest);
    }

    sql::Database& database_;
    Archives& archives_;
    const Visit& visit_;
    ScratchDatabase scratch_{
        "CREATE TABLE bodies (digest TEXT PRIMARY KEY, id) WITHOUT ROWID;"
        "CREATE TABLE seen (page, digest, PRIMARY KEY (page, digest)) WITHOUT ROWID;"
        "CREATE TABLE latest (page INTEGER PRIMARY KEY)"};
};

}  // namespace

void each_stored_version(Workspace& workspace,
                         const std::function<void(const PageRow&, bool is_latest)>& visit) {
    VersionFinder finder(workspace, visit);
    each_request(workspace.database(), [&](const RequestRow& request) { finder.add(request); });
    each_best_copy(workspace.database(), [&](const PageRow& copy) { finder.add_if_missed(copy); });
}

}  // namespace amble
