// bytes -> gunzip -> Decoder -> TextReader
//                            -> Repairer -> XmlReader -> XmlParser (expat) -> EntryBuilder
//
// Each stage works on one chunk at a time, and all report to one Tally.

#include "formats/sitemap/reader.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/decompress.hpp"
#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "formats/sitemap/decoder.hpp"
#include "formats/sitemap/entry_builder.hpp"
#include "formats/sitemap/names.hpp"
#include "formats/sitemap/repairer.hpp"
#include "formats/sitemap/tally.hpp"
#include "formats/sitemap/xml_reader.hpp"
#include "formats/url/byte_set.hpp"

namespace amble::sitemap {
namespace {

/// The chunk size. The first chunk decides the file's encoding and format.
constexpr std::size_t piece_size = 65536;

/// A spreadsheet's export ends a row with separators for its empty columns, and quotes a cell that
/// contains one. After an unquoted query they may belong to the URL, so there they are kept.
std::string_view address_in(std::string_view cell) {
    const std::string_view bare = cell.substr(0, cell.find_last_not_of(",;") + 1);
    return unwrapped(bare.contains('?') && !bare.ends_with('"') ? cell : bare);
}

/// Reads a list with an absolute address on each line, and perhaps a tab and a date after it.
class TextReader {
public:
    explicit TextReader(Tally& tally) : tally_(tally) {}

    void write(std::string_view text);
    /// A last line with no line break counts only if the file `is_complete`.
    void finish(bool is_complete);

private:
    void end_line();

    Tally& tally_;
    /// Stops growing one byte past `longest_value`.
    std::string line_;
    std::uint64_t line_number_ = 1;
    /// Lines that are neither blank, comments nor addresses.
    std::uint64_t other_lines_ = 0;
    bool after_carriage_return_ = false;
};

void TextReader::write(std::string_view text) {
    constexpr static ByteSet line_breaks = ByteSet().with("\r\n");
    while (!text.empty()) {
        const std::string_view part = line_breaks.take_until(text);
        line_ += part.substr(0, longest_value.count + 1 - line_.size());
        if (text.empty()) {
            return;
        }
        const bool completes_crlf = after_carriage_return_ && line_.empty() && text.front() == '\n';
        if (!completes_crlf) {
            end_line();
        }
        after_carriage_return_ = text.front() == '\r';
        text.remove_prefix(1);
    }
}

void TextReader::finish(bool is_complete) {
    if (is_complete) {
        end_line();
    }
    // A list has no end marker. Only this ratio tells it from an error page that mentions a URL.
    if (tally_.entries() <= other_lines_) {
        tally_.mark_incomplete("the file is neither XML nor a list of addresses",
                               "give a sitemap or a feed");
    }
}

void TextReader::end_line() {
    const std::string_view line = trim_invisible(line_);
    const auto [cell, date] = split_once(line, '\t');
    const std::string_view address = address_in(cell);
    const bool is_usable = size_of(line_) <= longest_value && !cell.contains('<');
    if (std::optional<Url> url = is_usable ? Url::parse(address) : std::nullopt) {
        tally_.set_kind(Kind::text);
        tally_.deliver({.url = std::move(*url), .date = std::string(trim(date))});
    } else if (line.find_first_not_of(",;") != std::string_view::npos && !line.starts_with('#')) {
        const bool is_title = tally_.entries() + other_lines_ == 0 && !line.contains("://");
        if (!is_title) {
            tally_.reject_address(line_number_, line);
        }
        // The script that wrote the list may have died there.
        if (line.contains('<') || lowercase(line).contains("error")) {
            tally_.mark_incomplete(
                fmt::format("line {} is markup or an error message", line_number_));
        }
        ++other_lines_;
    }
    line_.clear();
    ++line_number_;
}

/// XML may follow a server's warnings in plain text, so the first character is not enough.
bool is_markup(std::string_view head) {
    if (trim(head).starts_with('<')) {
        return true;
    }
    for (std::size_t at = head.find('<'); at != std::string_view::npos;
         at = head.find('<', at + 1)) {
        const std::string name = lowercase(leading_name(head.substr(at + 1)));
        if (name == "html" || kind_of_root(name) != Kind::unknown) {
            return true;
        }
    }
    return false;
}

/// Takes the unzipped bytes of a file of any format.
class Document {
public:
    Document(const std::optional<Url>& base, Tally& tally)
        : tally_(tally), text_(tally), repairer_(tally), xml_(base, tally) {}

    /// Returns false once reading should stop.
    bool write(std::string_view bytes) {
        while (!bytes.empty() && !tally_.has_stopped()) {
            const std::string_view taken = bytes.substr(0, piece_size - piece_.size());
            piece_ += taken;
            bytes.remove_prefix(taken.size());
            if (piece_.size() == piece_size) {
                pass_on();
            }
        }
        return !tally_.has_stopped();
    }

    /// `is_complete` unless bytes are known to be missing.
    void finish(bool is_complete) {
        if (tally_.has_stopped()) {
            return;
        }
        pass_on();
        if (format_ == Format::xml) {
            xml_.write(repairer_.finish());
            xml_.finish();
        } else if (format_ == Format::text) {
            text_.finish(is_complete);
        } else {
            tally_.mark_incomplete("the file is empty");
        }
    }

private:
    enum class Format { undecided, xml, text };

    void pass_on() {
        if (!decoder_) {
            if (const std::string_view format = document_format(piece_); !format.empty()) {
                tally_.stop(fmt::format("the file is {}", format), "save it as XML or plain text");
                return;
            }
            decoder_.emplace(piece_);
        }
        const std::string_view text = decoder_->decode(piece_);
        piece_.clear();
        if (format_ == Format::undecided && !trim(text).empty()) {
            format_ = is_markup(text) ? Format::xml : Format::text;
        }
        if (format_ == Format::xml) {
            xml_.write(repairer_.repair(text));
        } else if (format_ == Format::text) {
            text_.write(text);
        }
    }

    Tally& tally_;
    std::string piece_;
    Format format_ = Format::undecided;
    std::optional<Decoder> decoder_;
    TextReader text_;
    Repairer repairer_;
    XmlReader xml_;
};

DecodeEnd unzip(std::string_view bytes, const DecodeSink& sink) {
    if (!is_gzip(bytes)) {
        sink(bytes.substr(0, most_read.count));
        return size_of(bytes) > most_read ? DecodeEnd::capped : DecodeEnd::complete;
    }
    if (!is_gzip(decompress(Codec::gzip, bytes, Bytes{2}).data)) {
        return decompress(Codec::gzip, bytes, most_read, sink);
    }
    // A server has compressed a .gz file again.
    const Decompressed inner = decompress(Codec::gzip, bytes, most_read);
    const DecodeEnd end = decompress(Codec::gzip, inner.data, most_read, sink);
    return inner.end == DecodeEnd::complete ? end : inner.end;
}

}  // namespace

std::string_view name_of(Kind kind) {
    constexpr static auto names =
        std::to_array<std::string_view>({"unknown", "urlset", "index", "text", "rss", "atom"});
    return names.at(static_cast<std::size_t>(kind));
}

Summary read(std::string_view bytes, const std::optional<Url>& base, const Sink& sink) {
    Tally tally(sink);
    Document document(base, tally);
    Bytes size;
    const DecodeEnd end = unzip(bytes, [&](std::string_view piece) {
        size += size_of(piece);
        return document.write(piece);
    });
    if (end == DecodeEnd::capped && !tally.has_stopped()) {
        tally.note_too_large();
    } else if (end == DecodeEnd::cut) {
        tally.mark_incomplete("the gzip data is cut short");
    } else if (end == DecodeEnd::corrupt) {
        tally.mark_incomplete("the gzip data is corrupt");
    }
    document.finish(end == DecodeEnd::complete);
    Summary summary = std::move(tally).summary();
    summary.size = size;
    return summary;
}

}  // namespace amble::sitemap
