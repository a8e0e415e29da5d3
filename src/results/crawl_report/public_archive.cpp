#include "results/crawl_report/public_archive.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "base/version.hpp"
#include "engine/warc/digest.hpp"
#include "engine/warc/gzip_member.hpp"
#include "engine/warc/records.hpp"
#include "results/export/files.hpp"

namespace amble::publish {
namespace {

/// Also such as X-Set-Cookie, and a server's echo of what it was sent.
bool is_private_field(std::string_view name) {
    const std::string lower = lowercase(name);
    return lower.contains("cookie") || lower.contains("authorization") ||
           lower.contains("authentication-info");
}

/// The head's lines, without the empty one that ends it, and without the fields to be dropped.
std::string lines_without(const ResponseHead& head, bool (*is_dropped)(std::string_view)) {
    std::string_view rest = head.raw();
    std::string kept = fmt::format("{}\r\n", take_line(rest));
    bool is_dropping = false;
    for (std::string_view line = take_line(rest); !line.empty(); line = take_line(rest)) {
        const bool goes_on = is_space(line.front());
        is_dropping = (goes_on && is_dropping) || is_dropped(trim(split_once(line, ':').first));
        if (!is_dropping) {
            kept.append(line).append("\r\n");
        }
    }
    return kept;
}

std::string public_record(const replay::Capture& capture) {
    const std::string http = lines_without(capture.http, is_private_field) + "\r\n";
    const std::string fields = lines_without(capture.fields, [](std::string_view name) {
        return name == "WARC-Block-Digest" || name == "Content-Length";
    });
    const std::string head = fmt::format("{}WARC-Block-Digest: {}\r\nContent-Length: {}\r\n\r\n{}",
                                         fields, warc::digest({http, capture.payload}),
                                         http.size() + capture.payload.size(), http);
    std::string member;
    warc::append_gzip_member(member, {head, capture.payload, "\r\n\r\n"});
    return member;
}

bool is_public(const replay::Capture& capture, const UrlFilter& url_filter) {
    return capture.method == "GET" && url_filter.passes_url(capture.url()) &&
           (!capture.is_revisit() ||
            url_filter.passes_url(capture.field("WARC-Refers-To-Target-URI")));
}

}  // namespace

replay::FileStart write_public_archive(const std::vector<replay::FileStart>& archives,
                                       const UrlFilter& url_filter, const Path& path) {
    replay::DraftFile file(path);
    file.write(warc::warcinfo_record(
        path.filename().string(), wall_time(),
        {{"software", fmt::format("amble/{}", version())},
         {"format", "WARC File Format 1.1"},
         {"description", "a selection for publishing: no request records, and no cookies"}}));
    for (const replay::FileStart& archive : archives) {
        replay::each_capture(archive, [&](const replay::Capture& capture) {
            if (is_public(capture, url_filter)) {
                file.write(public_record(capture));
            }
        });
    }
    return file.finish();
}

}  // namespace amble::publish
