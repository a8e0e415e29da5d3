#include "engine/warc/record_reader.hpp"

#include <fcntl.h>
#include <isa-l/igzip_lib.h>

#include "base/text.hpp"

namespace amble::warc {
namespace {

constexpr std::string_view record_opening = "WARC/";
constexpr std::string_view record_closing = "\r\n\r\n";
constexpr std::string_view gzip_opening = "\x1f\x8b\x08";
constexpr Bytes read_at_once = kibibytes(256);

}  // namespace

Notes Record::notes() const {
    const auto [name, line] = split_once(block, ':');
    return Notes(
        std::string(type() == "metadata" && name == notes_field ? trim(line) : field(notes_field)));
}

ResponseHead take_http_head(std::string_view& text) {
    const std::string_view whole = text;
    while (!take_line(text).empty()) {
    }
    return ResponseHead(std::string(whole.substr(0, whole.size() - text.size())));
}

RecordReader::RecordReader(const Path& archive, Span part)
    : file_(or_throw(File::open(archive, O_RDONLY))),
      position_(part.offset),
      end_(part.end()),
      state_(std::make_unique<inflate_state>()),
      output_(read_at_once.count, '\0') {}

RecordReader::~RecordReader() = default;

std::string_view RecordReader::bytes_at(Bytes at) {
    if (!Span{input_at_, size_of(input_)}.holds(at)) {
        input_ = at < end_ ? file_.read_at(at, std::min(read_at_once, end_ - at)) : "";
        input_at_ = at;
    }
    return std::string_view(input_).substr((at - input_at_).count);
}

std::optional<Bytes> RecordReader::inflate_member(std::string& data) {
    isal_inflate_init(state_.get());
    state_->crc_flag = ISAL_GZIP;
    Bytes at = position_;
    while (state_->block_state != ISAL_BLOCK_FINISH) {
        const std::string_view input = bytes_at(at);
        // ISA-L only reads through this pointer.
        state_->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(input.data()));
        state_->avail_in = static_cast<std::uint32_t>(input.size());
        state_->next_out = reinterpret_cast<std::uint8_t*>(output_.data());
        state_->avail_out = static_cast<std::uint32_t>(output_.size());
        const int status = isal_inflate(state_.get());
        const std::size_t used = input.size() - state_->avail_in;
        const std::size_t made = output_.size() - state_->avail_out;
        at += Bytes{used};
        data.append(output_, 0, made);
        const bool is_stuck = used == 0 && made == 0 && state_->block_state != ISAL_BLOCK_FINISH;
        const bool is_other =
            data.size() >= record_opening.size() && !data.starts_with(record_opening);
        if (status != ISAL_DECOMP_OK || is_stuck || is_other) {
            return std::nullopt;
        }
    }
    return at;
}

std::optional<Record> RecordReader::read() {
    Record record;
    const std::optional<Bytes> member_end = inflate_member(record.block);
    std::string_view rest = record.block;
    record.fields = take_http_head(rest);
    if (!member_end || !rest.ends_with(record_closing)) {
        return std::nullopt;
    }
    record.block.resize(record.block.size() - record_closing.size());
    record.block.erase(0, record.fields.raw().size());
    record.span = {position_, *member_end - position_};
    position_ = *member_end;
    return record;
}

Span RecordReader::skip_damage() {
    const Bytes start = position_;
    for (Bytes at = start + Bytes{1}; at < end_;) {
        const std::string_view input = bytes_at(at);
        if (input.empty()) {
            break;
        }
        const std::size_t skipped = std::min(input.find(gzip_opening.front()), input.size());
        const std::string_view opening = input.substr(skipped, gzip_opening.size());
        at += Bytes{skipped};
        if (opening.empty()) {
            continue;
        }
        // The gzip magic bytes may be split across two reads.
        position_ = at;
        if (gzip_opening.starts_with(opening) && read()) {
            position_ = at;
            return {start, at - start};
        }
        at += Bytes{1};
    }
    position_ = end_;
    return {start, end_ - start};
}

}  // namespace amble::warc
