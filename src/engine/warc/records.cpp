#include "engine/warc/records.hpp"

#include <fmt/format.h>

#include <random>

#include "base/text.hpp"
#include "engine/warc/digest.hpp"
#include "engine/warc/gzip_member.hpp"

namespace amble::warc {
namespace {

std::mt19937_64 seeded_generator() {
    std::random_device entropy;
    std::seed_seq seeds{entropy(), entropy(), entropy(), entropy(), entropy(), entropy()};
    return std::mt19937_64(seeds);
}

/// A version 4 UUID.
std::string new_record_id() {
    thread_local std::mt19937_64 random = seeded_generator();
    const std::uint64_t high = random();
    const std::uint64_t low = random();
    return fmt::format("<urn:uuid:{:08x}-{:04x}-4{:03x}-{:04x}-{:012x}>", high >> 32,
                       (high >> 16) & 0xffff, high & 0xfff, 0x8000 | (low >> 50),
                       low & 0xffff'ffff'ffff);
}

class RecordHead {
public:
    RecordHead(std::string_view type, std::string_view id, std::string_view date) {
        text_.reserve(512);
        text_ = "WARC/1.1\r\n";
        add("WARC-Type", type);
        add("WARC-Record-ID", id);
        add("WARC-Date", date);
    }

    void add(std::string_view name, std::string_view value) {
        text_.append(name).append(": ").append(value).append("\r\n");
    }

    /// Ends the head, and compresses the record, whose block is `start` and `rest`.
    void write(std::string& output, std::string_view content_type, std::string_view start,
               std::string_view rest = {}) {
        add("WARC-Block-Digest", digest({start, rest}));
        add("Content-Type", content_type);
        add("Content-Length", std::to_string(start.size() + rest.size()));
        text_.append("\r\n").append(start);
        append_gzip_member(output, {text_, rest, "\r\n\r\n"});
    }

private:
    std::string text_;
};

std::string_view truncation_reason(Cut cut) {
    switch (cut) {
        case Cut::length:
            return "length";
        case Cut::time:
            return "time";
        case Cut::disconnect:
            return "disconnect";
        default:
            return "unspecified";
    }
}

bool is_http2(const ResponseHead& head) {
    return head.protocol() == "HTTP/2";
}

/// The header line for the transfer codings other than chunking, if there are any.
std::string codings_still_applied(std::string_view value) {
    std::vector<std::string_view> codings = split(value, ",");
    std::erase_if(codings, [](auto coding) { return equals_ignoring_case(coding, "chunked"); });
    return codings.empty() ? ""
                           : fmt::format("Transfer-Encoding: {}\r\n", fmt::join(codings, ", "));
}

/// Readers expect HTTP/1.1 framing, and would look for chunks in a body that no longer has them.
std::string readable_head(const ResponseHead& head) {
    if (!is_http2(head) && !head.find("Transfer-Encoding")) {
        return head.raw();
    }
    std::string_view rest = head.raw();
    const std::string_view status_line = take_line(rest);
    std::string readable = is_http2(head) ? fmt::format("HTTP/1.1 {} \r\n", *head.status())
                                          : fmt::format("{}\r\n", status_line);
    while (!rest.empty()) {
        const std::string_view from_line = rest;
        const std::string_view line = take_line(rest);
        if (starts_with_ignoring_case(line, "Transfer-Encoding:")) {
            readable += codings_still_applied(split_once(line, ':').second) + "X-Amble-Original-";
        }
        // Keep the line ending that was sent.
        readable += from_line.substr(0, from_line.size() - rest.size());
    }
    return readable;
}

void describe_exchange(RecordHead& head, const Capture& capture) {
    head.add("WARC-Target-URI", capture.url.href());
    if (capture.address) {
        head.add("WARC-IP-Address", capture.address->to_string());
    }
    if (is_http2(capture.response.head)) {
        head.add("WARC-Protocol", "h2");
    }
}

void refer_to(RecordHead& head, const Original& original, const ResponseHead& response) {
    head.add("WARC-Profile",
             response.status() == 304
                 ? "http://netpreserve.org/warc/1.1/revisit/server-not-modified"
                 : "http://netpreserve.org/warc/1.1/revisit/identical-payload-digest");
    head.add("WARC-Refers-To-Target-URI", original.url);
    head.add("WARC-Refers-To-Date", format_time(original.date));
}

}  // namespace

CaptureRecords capture_records(const Capture& capture) {
    const HttpResponse& response = capture.response;
    const Original* original = capture.revisit_of;
    const std::string response_id = new_record_id();
    const std::string date = format_time(capture.date);
    CaptureRecords records;
    records.payload_digest = original ? original->payload_digest : digest({response.body});
    const std::string_view body = original ? std::string_view() : response.body;
    records.members.reserve((body.size() / 4) + 2000);

    RecordHead head(original ? "revisit" : "response", response_id, date);
    describe_exchange(head, capture);
    if (original) {
        refer_to(head, *original, response.head);
    }
    // WARC 1.1 section 6.7.2 would have this field on every repeat too. Webrecorder's tools write
    // none there, and a reader that goes by the field would take a whole capture for a cut one.
    if (response.cut != Cut::none) {
        head.add("WARC-Truncated", truncation_reason(response.cut));
    }
    head.add("WARC-Payload-Digest", records.payload_digest);
    head.write(records.members, "application/http;msgtype=response", readable_head(response.head),
               body);
    records.response_size = size_of(records.members);

    RecordHead request("request", new_record_id(), date);
    describe_exchange(request, capture);
    request.add("WARC-Concurrent-To", response_id);
    if (!capture.notes.empty()) {
        request.add(notes_field, capture.notes);
    }
    request.write(records.members, "application/http;msgtype=request", response.request_head);
    return records;
}

CaptureRecords notes_record(const Capture& capture) {
    RecordHead head("metadata", new_record_id(), format_time(capture.date));
    head.add("WARC-Target-URI", capture.url.href());
    if (capture.address) {
        head.add("WARC-IP-Address", capture.address->to_string());
    }
    CaptureRecords records;
    head.write(records.members, "application/warc-fields",
               fmt::format("{}: {}\r\n", notes_field, capture.notes));
    records.response_size = size_of(records.members);
    return records;
}

std::string warcinfo_record(std::string_view file_name, Time date,
                            const std::vector<Header>& fields) {
    std::string block;
    for (const auto& [name, value] : fields) {
        block += fmt::format("{}: {}\r\n", name, printable(value));
    }
    RecordHead head("warcinfo", new_record_id(), format_time(date));
    head.add("WARC-Filename", file_name);
    std::string member;
    head.write(member, "application/warc-fields", block);
    return member;
}

}  // namespace amble::warc
