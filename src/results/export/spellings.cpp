#include "results/export/spellings.hpp"

#include "engine/net/content_encoding.hpp"
#include "engine/net/location.hpp"
#include "engine/store/page_rows.hpp"
#include "engine/warc/records.hpp"
#include "formats/html/loaded_files.hpp"
#include "formats/html/media_type.hpp"
#include "formats/html/page.hpp"
#include "formats/sitemap/date.hpp"
#include "formats/url/query.hpp"

namespace amble::replay {
namespace {

constexpr Bytes most_searched = megabytes(100);

std::optional<Url> redirect_of(const Capture& capture, const Url& url) {
    const auto location = capture.http.find("Location");
    return location && capture.http.status() >= 300 ? url.resolve(reference_in_location(*location))
                                                    : std::nullopt;
}

std::vector<Url> urls_used_by(const Capture& capture, const Url& url) {
    const std::string_view content_type = capture.http.find("Content-Type").value_or("");
    const std::string type = html::media_type(content_type);
    if (!type.empty() && !type.starts_with("text/") && !type.ends_with("script") &&
        !html::is_html_type(type)) {
        return {};
    }
    const auto decoded = decode_body(capture.http, capture.payload, most_searched);
    const std::string_view content = decoded ? decoded->data : capture.payload;
    return html::is_html(type, content)
               ? html::read_page(content, content_type, url, {.with_embeds = true}).targets
               : html::files_loaded_by(content, type, url);
}

Time time_in(std::string_view field) {
    return sitemap::parse_date(field).value_or(Time());
}

}  // namespace

void Spellings::read(const Capture& capture, const Path& archive) {
    const auto url = capture.method == "GET" ? Url::parse(capture.url()) : std::nullopt;
    if (!url) {
        return;
    }
    if (archives_.empty() || archives_.back() != archive) {
        archives_.push_back(archive);
    }
    const UrlKey key = key_of(url->href());
    const auto target = redirect_of(capture, *url);
    // Under the spelling that it points at, such a redirect would point at itself.
    const bool is_respelling = target && key_of(without_tracking(*target).href()) == key;
    scratch_->run("INSERT INTO captures VALUES (?, ?, ?, ?, ?, ?)", capture.url(), key,
                  archives_.size() - 1, capture.offset, capture.size, is_respelling);
    // A page may spell it with no escape at all, which `note_use` passes over.
    if (const std::string normal = normal_href(url->href()); normal != url->href()) {
        scratch_->run("INSERT OR IGNORE INTO used VALUES (?, ?)", normal, key);
    }
    if (target) {
        note_use(*target);
    }
    for (Url& used : urls_used_by(capture, *url)) {
        note_use(std::move(used));
    }
}

void Spellings::note_use(Url url) {
    const Url written = std::move(url).without_credentials();
    const Url requested = without_tracking(written);
    if (requested != written || written.target().contains('%')) {
        scratch_->run("INSERT OR IGNORE INTO used VALUES (?, ?)", written.href(),
                      key_of(requested.href()));
    }
}

void Spellings::read_renderings(Workspace& workspace) {
    sql::Database& database = workspace.database();
    scratch_->run_script("CREATE INDEX IF NOT EXISTS by_url ON captures (url)");
    auto pages =
        database.query("SELECT id, url FROM pages WHERE id IN (SELECT page FROM renderings)");
    while (pages.next()) {
        const auto url = Url::parse(pages.get<std::string_view>(1));
        if (!url || !scratch_->value<bool>("SELECT 1 FROM captures WHERE url = ?", url->href())) {
            continue;
        }
        const std::string markup = load_rendering(database, pages.get<PageId>(0)).value_or("");
        for (Url& used :
             html::read_page(markup, "text/html; charset=utf-8", *url, {.with_embeds = true})
                 .targets) {
            note_use(std::move(used));
        }
    }
}

void Spellings::each_missing(const Visit& visit) {
    auto rows = scratch_->query(
        "SELECT used.url, archive, offset, size FROM used JOIN captures USING (key) "
        "WHERE NOT is_respelling AND used.url NOT IN (SELECT url FROM captures) ORDER BY 2, 3, 1");
    while (rows.next()) {
        const Path& archive = archives_.at(rows.get<std::size_t>(1));
        read_capture(archive, {rows.get<Bytes>(2), rows.get<Bytes>(3)},
                     [&](const Capture& capture) {
                         visit(rows.get<std::string_view>(0), capture, archive);
                     });
    }
}

std::string record_for_spelling(std::string_view spelling, const Capture& capture) {
    const bool is_revisit = capture.is_revisit();
    const warc::Original original{
        std::string(is_revisit ? capture.field("WARC-Refers-To-Target-URI") : capture.url()),
        time_in(capture.field(is_revisit ? "WARC-Refers-To-Date" : "WARC-Date")),
        std::string(capture.payload_digest())};
    const HttpResponse response{.head = capture.http};
    const warc::CaptureRecords records =
        warc::capture_records({Url::parse(spelling).value(), time_in(capture.field("WARC-Date")),
                               std::nullopt, response, &original, ""});
    // No request was sent for it, so it gets no request record.
    return records.members.substr(0, records.response_size.count);
}

}  // namespace amble::replay
