#include "engine/warc/reader.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "base/decompress.hpp"
#include "engine/net/content_encoding.hpp"
#include "engine/warc/member_reader.hpp"
#include "engine/warc/record_reader.hpp"

namespace amble::warc {

std::optional<StoredResponse> response_in(std::string_view member, Bytes most) {
    const Decompressed record = decompress(Codec::gzip, member, Bytes::unlimited());
    constexpr std::string_view record_end = "\r\n\r\n";
    std::string_view rest = record.data;
    if (record.end != DecodeEnd::complete || !take_http_head(rest).raw().starts_with("WARC/") ||
        !rest.ends_with(record_end)) {
        return std::nullopt;
    }
    rest.remove_suffix(record_end.size());
    StoredResponse response{take_http_head(rest)};
    auto decoded = decode_body(response.head, rest, most);
    response.content = decoded ? std::move(decoded->data) : std::string(rest.substr(0, most.count));
    return response;
}

Result<StoredResponse> read_response(const Path& archive, Bytes offset, Bytes size, Bytes most) {
    const auto file = File::open(archive, O_RDONLY);
    if (!file) {
        return std::unexpected(file.error());
    }
    auto response = response_in(file->read_at(offset, size), most);
    if (!response) {
        return cannot_do(
            fmt::format("{} is damaged at byte {}", archive.string(), format_count(offset.count)),
            "restore it from a backup");
    }
    return std::move(*response);
}

}  // namespace amble::warc
