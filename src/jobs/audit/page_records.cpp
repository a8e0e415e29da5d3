#include "jobs/audit/page_records.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "engine/store/audit_rows.hpp"
#include "engine/store/start_rows.hpp"
#include "engine/store/workspace_files.hpp"
#include "formats/html/charset.hpp"

namespace amble::audit {
namespace {

/// Readable, safe on any disk, and unique: "screenshots/blog-first-post-3f2a9c1d.png".
std::string screenshot_name(const Url& url) {
    std::string words(url.path().substr(0, 80));
    std::ranges::replace_if(words, [](char c) { return !is_alnum(c); }, ' ');
    words = collapse_spaces(words);
    std::ranges::replace(words, ' ', '-');
    return fmt::format("{}/{}-{:08x}.png", workspace_file::screenshots,
                       words.empty() ? "home" : words, hash64(url.href()) >> 32);
}

/// Only those that an audit wrote.
void remove_screenshots(Workspace& workspace) {
    auto rows =
        workspace.database().query("SELECT screenshot FROM renderings WHERE screenshot NOT NULL");
    while (rows.next()) {
        std::error_code gone;
        std::filesystem::remove(workspace.folder() / workspace_file::screenshots /
                                    Path(rows.get<std::string>(0)).filename(),
                                gone);
    }
}

PageRow row_of(const Reading& reading, SiteId site, const Route& route) {
    const Answer& answer = reading.examined.answer;
    PageRow row{
        .site = site,
        .url = reading.fetched.url.href(),
        .is_asset = answer.purpose != Purpose::page,
        .is_linked = answer.purpose != Purpose::page && route.kind == ReferenceKind::link,
        .status = reading.fetched.head.status(),
        .content_type = answer.media_type,
        .truncated = answer.truncated,
        .bytes = answer.status != 0 && !reading.fetched.head_only
                     ? std::optional(answer.decoded_size)
                     : std::nullopt,
        .fetched_at = answer.fetched_at,
        .depth = route.depth == Route::no_depth ? PageRow::no_depth : route.depth,
        .bot_check = !reading.fetched.bot_check.empty(),
        .place = reading.place,
    };
    if (answer.error || row.bot_check) {
        row.error = answer.error ? answer.error->cause : "a bot check";
    }
    if (const Url* target = reading.redirect()) {
        row.redirect_to = target->href();
        row.error = route.hops >= most_redirects ? "too many redirects" : row.error;
    }
    if (answer.page) {
        row.title = answer.page->seen().title;
        row.nofollow = answer.page->seen().nofollow;
    }
    return row;
}

void record_rendering(Workspace& workspace, PageId page, const Reading& reading) {
    const std::string name =
        reading.screenshot.empty() ? "" : screenshot_name(reading.examined.url);
    if (!name.empty()) {
        std::error_code reported_on_writing;
        std::filesystem::create_directory(workspace.folder() / workspace_file::screenshots,
                                          reported_on_writing);
        replace_file(workspace.folder() / name, reading.screenshot);
    }
    workspace.database().run("INSERT OR REPLACE INTO renderings VALUES (?, ?, ?)", page,
                             sql::or_null(name), sql::Blob{reading.gzipped_rendering});
}

void record_extracted(sql::Database& database, PageId page, const PageFacts& facts) {
    for (std::size_t extraction = 0; extraction < facts.extracted.size(); ++extraction) {
        std::size_t position = 0;
        for (const std::string& value : facts.extracted[extraction]) {
            database.run("INSERT OR REPLACE INTO extracted VALUES (?, ?, ?, ?)", page, extraction,
                         position++, value);
        }
    }
}

void record_copy(sql::Database& database, UrlKey key, const std::optional<PageCopy>& copy) {
    if (!copy) {
        database.run("DELETE FROM page_copies WHERE key = ?", key);
        return;
    }
    const StoredCopy& stored = copy->stored;
    database.run("INSERT OR REPLACE INTO page_copies VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", key,
                 stored.etag, stored.last_modified, stored.fetched_at, stored.payload_digest,
                 copy->wire_size, stored.place.archive, stored.place.offset, stored.place.size);
}

void begin_records(RunContext& run, const AuditSettings& settings) {
    sql::Database& database = run.database();
    remove_screenshots(run.workspace());
    run.workspace().set_fact("audit_has_ended", false);
    delete_pages(database);
    delete_starts(database);
    database.run_script(
        "DELETE FROM link_details; DELETE FROM outcomes; "
        "DELETE FROM audited_pages; DELETE FROM renderings; DELETE FROM extractions; DELETE FROM "
        "extracted");
    for (const Start& start : run.settings().starts) {
        save_start(database, start);
    }
    std::size_t number = 0;
    for (const std::string& name : settings.checks.extraction_names()) {
        database.run("INSERT INTO extractions VALUES (?, ?)", number++, name);
    }
    for (SiteId site; site.value < run.sites().size(); ++site.value) {
        run.sites().edit(site).pages = 0;
    }
}

}  // namespace

Records::Records(RunContext& run, const AuditSettings& settings) : run_(run), settings_(settings) {
    if (load_audits(run.database()).empty()) {
        begin();
    }
}

void Records::begin() {
    if (std::exchange(has_begun_, true)) {
        return;
    }
    begin_records(run_, settings_);
    for (const PageRow& row : std::exchange(waiting_, {})) {
        save_page(run_.database(), row);
        run_.sites().edit(row.site).pages += row.is_asset ? 0 : 1;
    }
}

void Records::add(const Reading& reading, const Route& route) {
    if (has_begun_) {
        record_reading(run_, reading, route);
    } else {
        waiting_.push_back(row_of(reading, run_.sites().id_of(reading.examined.url.host()), route));
    }
}

void record_reading(RunContext& run, const Reading& reading, const Route& route) {
    sql::Database& database = run.database();
    const SiteId site = run.sites().id_of(reading.examined.url.host());
    const PageRow row = row_of(reading, site, route);
    const PageId page = save_page(database, row);
    if (row.is_asset) {
        return;
    }
    run.sites().edit(site).pages += reading.item.is_repeat ? 0 : 1;
    record_copy(database, key_of(row.url), reading.copy);
    if (!reading.packed_links.empty()) {
        save_links(database, page, reading.packed_links);
        database.run("INSERT OR REPLACE INTO link_details VALUES (?, ?)", page,
                     reading.link_details);
    }
    if (!reading.gzipped_rendering.empty()) {
        record_rendering(run.workspace(), page, reading);
    }
    if (const PageFacts* facts = reading.examined.answer.page.get()) {
        record_extracted(database, page, *facts);
    }
}

std::optional<PageCopy> stored_copy_of(Workspace& workspace, const Url& url) {
    auto row = workspace.database().query(
        "SELECT etag, last_modified, fetched_at, payload_digest, wire_size, archive, offset, size "
        "FROM page_copies WHERE key = ?",
        key_of(url.href()));
    if (!row.next()) {
        return std::nullopt;
    }
    PageCopy copy{{.url = url.href()}};
    StoredCopy& stored = copy.stored;
    row.read(stored.etag, stored.last_modified, stored.fetched_at, stored.payload_digest,
             copy.wire_size, stored.place.archive, stored.place.offset, stored.place.size);
    // An archive may have been deleted to make room.
    std::error_code unreadable;
    return exists(workspace.archives().path_of(stored.place.archive), unreadable)
               ? std::optional(copy)
               : std::nullopt;
}

std::optional<PageSources> sources_of(Workspace& workspace, std::string_view url) {
    const std::optional<PageRow> page = find_page(workspace.database(), key_of(url));
    if (!page || !page->place) {
        return std::nullopt;
    }
    std::optional<std::string> rendered = load_rendering(workspace.database(), page->id);
    const auto stored = workspace.archives().read(*page->place);
    if (!rendered || !stored) {
        return std::nullopt;
    }
    const std::string_view content_type = stored->head.find("Content-Type").value_or("");
    return PageSources{html::decode_document(stored->content, content_type).text,
                       std::move(*rendered)};
}

std::optional<std::string> screenshot_of(Workspace& workspace, std::string_view url) {
    const auto name =
        workspace.database().value<std::string>("SELECT screenshot FROM renderings WHERE page = ?",
                                                find_page_id(workspace.database(), key_of(url)));
    if (name.empty()) {
        return std::nullopt;
    }
    auto bytes = read_file(workspace.folder() / name);
    return bytes ? std::optional(std::move(*bytes)) : std::nullopt;
}

}  // namespace amble::audit
