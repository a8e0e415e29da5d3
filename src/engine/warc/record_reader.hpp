#pragma once

#include <memory>
#include <optional>
#include <string>

#include "base/file.hpp"
#include "engine/net/response_head.hpp"
#include "engine/warc/notes.hpp"

struct inflate_state;

namespace amble::warc {

/// A range of bytes in a file.
struct Span {
    Bytes offset;
    Bytes size;

    Bytes end() const { return offset + size; }
    bool holds(Bytes at) const { return offset <= at && at < end(); }
    bool operator==(const Span&) const = default;
};

struct Record {
    /// The record's own header, which has the syntax of HTTP's.
    ResponseHead fields;
    std::string block;
    /// Where its gzip member is in the file.
    Span span;

    std::string_view field(std::string_view name) const { return fields.find(name).value_or(""); }
    std::string_view type() const { return field("WARC-Type"); }
    /// Those of a `request` or `metadata` record.
    Notes notes() const;
};

/// Consumes the lines up to and including the first empty one.
ResponseHead take_http_head(std::string_view& text);

/// The records in a part of an archive, one after another. Methods throw `Failure` if the file
/// cannot be read at all.
class RecordReader {
public:
    RecordReader(const Path& archive, Span part);
    ~RecordReader();

    Bytes position() const { return position_; }
    bool is_at_end() const { return position_ >= end_; }
    void move_to(Bytes offset) { position_ = offset; }

    /// Returns nothing, and does not advance, if no complete record follows.
    std::optional<Record> read();
    /// Advances to the next complete record or the end, and returns the range that it skipped.
    Span skip_damage();

private:
    /// Some of the bytes from `at` on; none at the end of the part or of the file.
    std::string_view bytes_at(Bytes at);
    /// Where the gzip member at `position_` ends. Nothing if it is damaged, or holds no record.
    std::optional<Bytes> inflate_member(std::string& data);

    File file_;
    Bytes position_;
    Bytes end_;
    std::unique_ptr<inflate_state> state_;
    std::string input_;
    Bytes input_at_;
    std::string output_;
};

}  // namespace amble::warc
