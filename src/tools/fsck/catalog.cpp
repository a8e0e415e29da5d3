#include "tools/fsck/catalog.hpp"

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "engine/warc/digest.hpp"
#include "formats/html/media_type.hpp"
#include "formats/sitemap/date.hpp"

namespace amble::fsck {
namespace {

constexpr std::string_view catalog_schema = R"(
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -32000;
    BEGIN;
    CREATE TABLE exchanges (
        id INTEGER PRIMARY KEY,         -- in the order of the files
        archive, offset, size,
        type, record_id, url, date, digest, status,
        purpose, started_at, run, round,
        method DEFAULT 'GET', referrer DEFAULT '',
        notes DEFAULT '',               -- empty if they are damaged
        sent DEFAULT 0,                 -- its number in the request log that was
        tries DEFAULT 0, commits DEFAULT 0,
        request,                        -- its number in a rebuilt log; NULL for a second copy
        has_row DEFAULT 0,
        UNIQUE (archive, offset));
    CREATE TABLE info (run, name, value, UNIQUE (name, run, value));
)";

/// For a response whose request record, which says what it was for, may be damaged.
std::string_view likely_purpose(std::string_view url, const ResponseHead& head) {
    const std::string type = html::media_type(head.find("Content-Type").value_or(""));
    if (url.ends_with("/robots.txt")) {
        return "robots";
    }
    if (type.empty() || html::is_html_type(type) || head.status() >= 300) {
        return "page";
    }
    return type.ends_with("/xml") ? "sitemap" : "asset";
}

bool is_intact(const warc::Record& record) {
    return parse_unsigned(record.field("Content-Length")) == record.block.size() &&
           record.field("WARC-Block-Digest") == warc::digest({record.block});
}

void add_damage(ScannedArchive& file, warc::Span span) {
    if (!file.damage.empty() && file.damage.back().span.end() == span.offset) {
        file.damage.back().span.size += span.size;
    } else {
        file.damage.push_back({span});
    }
}

std::vector<std::string> texts_in(sql::Query rows) {
    std::vector<std::string> texts;
    while (rows.next()) {
        texts.push_back(rows.get<std::string>(0));
    }
    return texts;
}

}  // namespace

Catalog::Catalog(Path workspace)
    : workspace_(std::move(workspace)),
      database_(scratch_.path() / "catalog.sqlite", sql::Database::Access::create) {
    database_.run_script(std::string(catalog_schema));
    const std::vector<Path> names = find_archives(workspace_);
    ArchiveId spare = names.empty() ? ArchiveId() : id_in_name(names.back()).value();
    for (const Path& name : names) {
        const ArchiveId own = id_in_name(name).value();
        const ArchiveId id = by_id_.contains(own) ? ArchiveId{++spare.value} : own;
        by_id_.emplace(id, files_.size());
        by_name_.emplace(name.string(), files_.size());
        read(files_.emplace_back(ScannedArchive{name, id, Bytes{file_size(workspace_ / name)}}));
    }
    database_.run_script("CREATE INDEX by_record_id ON exchanges (record_id)");
}

const ScannedArchive* Catalog::find(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? nullptr : &files_[found->second];
}

Path Catalog::path_of(ArchiveId archive) const {
    return workspace_ / files_[by_id_.at(archive)].name;
}

void Catalog::notice_cuts() {
    for (ScannedArchive& file : files_) {
        const Path path = workspace_ / file.name;
        file.size = {exists(path) ? file_size(path) : 0};
        std::erase_if(file.damage, [&](const Damage& one) { return one.span.offset >= file.size; });
        if (!file.damage.empty()) {
            warc::Span& last = file.damage.back().span;
            last.size = std::min(last.size, file.size - last.offset);
        }
        database_.run("DELETE FROM exchanges WHERE archive = ? AND offset >= ?", file.id,
                      file.size);
    }
}

std::vector<std::string> Catalog::info(std::string_view name) {
    return texts_in(database_.query(
        "SELECT value FROM info WHERE name = ? GROUP BY value ORDER BY min(run), min(rowid)",
        name));
}

std::vector<std::string> Catalog::latest_info(std::string_view name) {
    return texts_in(database_.query(
        "SELECT value FROM info WHERE name = ? AND run = (SELECT max(run) FROM info) "
        "ORDER BY rowid",
        name));
}

std::int64_t Catalog::most_commits() {
    return database_.value<std::int64_t>("SELECT max(commits) FROM exchanges");
}

std::int64_t Catalog::last_round() {
    return database_.value<std::int64_t>("SELECT max(round) FROM exchanges WHERE purpose = 'page'");
}

std::vector<RunRow> Catalog::runs() {
    std::vector<RunRow> runs;
    for (auto rows = database_.query(
             "SELECT run, min(started_at), max(started_at) FROM exchanges GROUP BY run");
         rows.next();) {
        RunRow& run = runs.emplace_back();
        rows.read(run.id, run.started_at, run.ended_at);
    }
    return runs;
}

void Catalog::read(ScannedArchive& file) {
    run_ = {};
    round_ = 0;
    for (warc::RecordReader reader(workspace_ / file.name, {{}, file.size}); !reader.is_at_end();) {
        const std::optional<warc::Record> record = reader.read();
        if (!record || !is_intact(*record)) {
            add_damage(file, record ? record->span : reader.skip_damage());
            continue;
        }
        ++records_;
        if (record->type() == "warcinfo") {
            add_info(*record);
        } else if (record->type() != "request") {
            add_exchange(file, *record);
        } else if (!add_request(file, *record) && !file.damage.empty()) {
            file.damage.back().url = record->field("WARC-Target-URI");
        }
    }
}

void Catalog::add_info(const warc::Record& warcinfo) {
    const ResponseHead fields("WARC/1.1\r\n" + warcinfo.block + "\r\n");
    run_ = sql::from_integer<RunId>(static_cast<std::int64_t>(
        parse_unsigned(fields.find(warc::info::run).value_or("")).value_or(0)));
    for (const auto& [name, value] : fields.fields()) {
        database_.run("INSERT OR IGNORE INTO info VALUES (?, ?, ?)", run_, name, value);
    }
}

void Catalog::add_exchange(const ScannedArchive& file, const warc::Record& record) {
    const std::string_view url = record.field("WARC-Target-URI");
    const std::string_view date = record.field("WARC-Date");
    std::string_view block = record.block;
    const ResponseHead head = warc::take_http_head(block);
    database_.run(
        "INSERT INTO exchanges (archive, offset, size, type, record_id, url, date, digest, status, "
        "purpose, started_at, run, round) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        file.id, record.span.offset, record.span.size, record.type(),
        record.field("WARC-Record-ID"), url, date, record.field("WARC-Payload-Digest"),
        head.status(), likely_purpose(url, head), sitemap::parse_date(date).value_or(Time()), run_,
        round_);
    if (record.type() == "metadata") {
        const std::int64_t exchange = database_.last_row_id();
        const warc::Notes notes = record.notes();
        database_.run("UPDATE exchanges SET method = ?, referrer = ? WHERE id = ?",
                      notes.text(warc::note::method), notes.text(warc::note::referrer), exchange);
        add_notes(exchange, notes);
    }
}

bool Catalog::add_request(const ScannedArchive& file, const warc::Record& request) {
    const auto exchange = database_.value<std::optional<std::int64_t>>(
        "SELECT id FROM exchanges WHERE id = (SELECT max(id) FROM exchanges) AND archive = ? "
        "AND record_id = ?",
        file.id, request.field("WARC-Concurrent-To"));
    if (!exchange) {
        return false;
    }
    const ResponseHead head(request.block);
    database_.run("UPDATE exchanges SET method = ?, referrer = ? WHERE id = ?",
                  split_once(request.block, ' ').first, head.find("Referer").value_or(""),
                  exchange);
    add_notes(*exchange, request.notes());
    return true;
}

void Catalog::add_notes(std::int64_t exchange, const warc::Notes& notes) {
    namespace note = warc::note;
    if (notes.line().empty()) {
        return;
    }
    run_ = {notes.number(note::run).value_or(0)};
    round_ = notes.number(note::round).value_or(0);
    database_.run(
        "UPDATE exchanges SET (notes, run, round, purpose, started_at, sent, tries, commits) = "
        "(?, ?, ?, ?, coalesce(?, started_at), ?, ?, ?) WHERE id = ?",
        notes.line(), run_, round_, notes.text(note::purpose), notes.number(note::started_at),
        notes.number(note::id).value_or(0), notes.number(note::earlier_tries).value_or(0),
        notes.number(note::commits).value_or(0), exchange);
}

}  // namespace amble::fsck
