#include "results/export/cdxj.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/json_text.hpp"
#include "base/text.hpp"
#include "formats/html/media_type.hpp"
#include "results/export/post_query.hpp"
#include "results/export/spellings.hpp"

namespace amble::replay {
namespace {

/// Without a leading "www.", "www2." or the like.
std::string_view bare_host(std::string_view host) {
    if (!host.starts_with("www")) {
        return host;
    }
    const std::size_t dot = host.find_first_not_of("0123456789", 3);
    return dot != std::string_view::npos && host[dot] == '.' ? host.substr(dot + 1) : host;
}

/// Unlike `split`, it keeps empty pieces.
std::vector<std::string_view> pieces_of(std::string_view text, char separator) {
    std::vector<std::string_view> pieces;
    for (auto at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
        pieces.push_back(text.substr(0, at));
        text.remove_prefix(at + 1);
    }
    pieces.push_back(text);
    return pieces;
}

std::string timestamp_of(const Capture& capture, Precision precision) {
    std::string digits(capture.field("WARC-Date"));
    std::erase_if(digits, std::not_fn(is_digit));
    digits.resize(precision == Precision::seconds ? 14 : 17, '0');
    return digits;
}

}  // namespace

std::string index_key(std::string_view url) {
    const std::optional<Url> parsed = Url::parse(lowercase(url));
    if (!parsed) {
        return lowercase(url);
    }
    std::vector<std::string_view> labels = pieces_of(bare_host(parsed->host()), '.');
    std::ranges::reverse(labels);
    std::string key =
        fmt::format("{}{}){}", fmt::join(labels, ","),
                    parsed->authority().substr(parsed->host().size()), parsed->path());
    if (const std::string_view query = parsed->query().value_or(""); !query.empty()) {
        std::vector<std::string_view> parameters = pieces_of(query, '&');
        std::ranges::sort(parameters);
        key += fmt::format("?{}", fmt::join(parameters, "&"));
    }
    return key;
}

CdxjIndex::CdxjIndex(Precision precision)
    : precision_(precision), lines_(folder_.path() / "lines", sql::Database::Access::create) {
    lines_.run_script(
        "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -32000; "
        "CREATE TABLE lines (line TEXT); BEGIN");
}

void CdxjIndex::add(const Capture& capture, const Path& archive, std::string_view url) {
    if (capture.method == "HEAD" || capture.method == "OPTIONS") {
        return;
    }
    std::string looked_up(url.empty() ? capture.url() : url);
    const std::string type = html::media_type(capture.http.find("Content-Type").value_or(""));
    nlohmann::ordered_json fields{{"url", looked_up}};
    const std::string named = type.empty() ? "unk" : type;
    fields["mime"] = capture.is_revisit() ? "warc/revisit" : named;
    fields["status"] = std::to_string(capture.http.status().value_or(0));
    fields["digest"] = capture.payload_digest();
    fields["length"] = std::to_string(capture.size.count);
    fields["offset"] = std::to_string(capture.offset.count);
    fields["filename"] = archive.filename().string();
    if (capture.method != "GET") {
        const std::string query = query_for_body(capture.request);
        fields["method"] = capture.method;
        fields["requestBody"] = query;
        looked_up += fmt::format("{}__wb_method={}&{}", looked_up.contains('?') ? '&' : '?',
                                 capture.method, query);
    }
    lines_.run("INSERT INTO lines VALUES (?)",
               fmt::format("{} {} {}\n", index_key(looked_up), timestamp_of(capture, precision_),
                           ascii_json_text(fields)));
}

void CdxjIndex::each_line(const std::function<void(std::string_view)>& visit) {
    for (auto rows = lines_.query("SELECT line FROM lines ORDER BY line"); rows.next();) {
        visit(rows.get<std::string_view>(0));
    }
}

void write_cdxj(Workspace& workspace, const std::vector<FileStart>& archives,
                const std::function<void(std::string_view)>& sink) {
    CdxjIndex index(Precision::seconds);
    Spellings spellings;
    for (const FileStart& archive : archives) {
        each_capture(archive, [&](const Capture& capture) {
            index.add(capture, archive.path);
            spellings.read(capture, archive.path);
        });
    }
    spellings.read_renderings(workspace);
    spellings.each_missing([&](std::string_view url, const Capture& capture, const Path& archive) {
        index.add(capture, archive, url);
    });
    index.each_line(sink);
}

}  // namespace amble::replay
