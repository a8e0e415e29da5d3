// The input is read as an archive, as the text of records, and as a response to be archived.

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/text.hpp"
#include "engine/store/packed_links.hpp"
#include "engine/warc/gzip_member.hpp"
#include "engine/warc/reader.hpp"
#include "engine/warc/records.hpp"
#include "results/export/captures.hpp"
#include "targets/target.hpp"

namespace amble::fuzz {
namespace {

/// Good until the next call.
replay::FileStart file_in_memory(std::string_view bytes) {
    static const Descriptor file(memfd_create("archive", MFD_CLOEXEC));
    expect(ftruncate(file.get(), 0) == 0);
    expect(pwrite(file.get(), bytes.data(), bytes.size(), 0) == std::ssize(bytes));
    return {fmt::format("/proc/self/fd/{}", file.get()), size_of(bytes)};
}

void read_any_archive(std::string_view bytes) {
    const replay::FileStart archive = file_in_memory(bytes);
    is_accepted(warc::read_response(archive.path, {}, archive.size, kibibytes(64)));
    try {
        replay::each_capture(archive, [&](const replay::Capture& capture) {
            expect(capture.offset + capture.size <= archive.size);
            expect(warc::read_response(archive.path, capture.offset, capture.size, kibibytes(64))
                       ->head.raw() == capture.http.raw());
        });
    } catch (const Failure& failure) {
        expect(failure.error().cause.contains("is damaged at byte"));
    }
}

/// Each piece between form feeds becomes a gzip member, which mutation alone would seldom make.
std::string as_members(std::string_view text) {
    std::string members;
    while (!text.empty()) {
        const auto [piece, rest] = split_once(text, '\f');
        warc::append_gzip_member(members, {piece});
        text = rest;
    }
    return members;
}

/// Whatever libcurl can hand over as a head and a body must come back from the archive.
void check_round_trip(std::string_view text) {
    const std::size_t head_end = text.find("\r\n\r\n");
    if (head_end == std::string_view::npos || text.find("\n\r\n") != head_end + 1 ||
        text.find("\n\n") < head_end) {
        return;
    }
    const HttpResponse response{.request_head = "HEAD / HTTP/1.1\r\n\r\n",
                                .head = ResponseHead(std::string(text.substr(0, head_end + 4))),
                                .body = std::string(text.substr(head_end + 4))};
    if (!response.head.status()) {
        return;
    }
    const auto records = warc::capture_records({.url = home(), .response = response});
    int captures = 0;
    replay::each_capture(file_in_memory(records.members), [&](const replay::Capture& capture) {
        expect(capture.url() == home().href() && capture.method == "HEAD");
        expect(capture.http.status() == response.head.status());
        expect(capture.http.find("Content-Encoding") == response.head.find("Content-Encoding"));
        expect(capture.payload == response.body && capture.size == records.response_size);
        ++captures;
    });
    expect(captures == 1);
}

/// The links of a page are kept in a zstd frame, here one of a single raw block (RFC 8878).
void read_any_links(std::string_view plain) {
    const std::size_t block_header = (plain.size() << 3U) | 1U;
    std::string frame("\x28\xb5\x2f\xfd\x00\x50", 6);
    for (const unsigned shift : {0U, 8U, 16U}) {
        frame += static_cast<char>(block_header >> shift);
    }
    try {
        const UnpackedLinks unpacked = unpack_links(frame.append(plain));
        for (const html::Link& link : unpacked.links) {
            expect(link.target < unpacked.targets.size() && link.kind <= html::LinkKind::embed);
        }
    } catch (const Failure& failure) {
        expect(failure.error().cause.contains("damaged"));
    }
}

}  // namespace

void fuzz_warc(std::string_view input) {
    if (input.starts_with("WARC")) {
        read_any_archive(as_members(input));
    } else if (input.starts_with("HTTP")) {
        check_round_trip(input);
    } else if (input.starts_with('\x1f')) {
        read_any_archive(input);
    } else {
        read_any_links(input);
    }
}

}  // namespace amble::fuzz
