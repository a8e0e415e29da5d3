#include "formats/sitemap/xml_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "formats/sitemap/names.hpp"

namespace amble::sitemap {
namespace {

constexpr int deepest_nesting = 100;
/// How often the parser may restart: twice the number of entries that the protocol allows.
constexpr int most_starts = 100'000;
/// The most text between two tags.
constexpr Bytes longest_run = mebibytes(4);
/// expat copies all its input, and an error wastes the copy, so it is fed small slices.
constexpr std::size_t slice_size = 4096;

/// Applies an xml:base attribute to `base`.
std::optional<Url> rebased(const std::optional<Url>& base, std::string_view xml_base) {
    if (xml_base.empty() || size_of(xml_base) > longest_value) {
        return base;
    }
    return base ? base->resolve(xml_base) : Url::parse(xml_base);
}

}  // namespace

void XmlReader::write(std::string_view text) {
    const std::size_t last_tag = text.rfind('<');
    if (last_tag == std::string_view::npos) {
        pending_ += text;
    } else {
        pending_ += text.substr(0, last_tag);
        read(pending_);
        pending_ = text.substr(last_tag);
    }
    if (size_of(pending_) > longest_run) {
        read(pending_);
        tally_.stop("the XML has over 4 MiB of text with no tag");
    }
}

void XmlReader::finish() {
    read(pending_);
    if (state_ == State::before_root) {
        tally_.mark_incomplete("the file is HTML or XML, but no sitemap or feed",
                               "give a sitemap or a feed");
    } else if (state_ != State::after_root) {
        tally_.mark_incomplete(fmt::format("the file is cut short: it ends before </{}>", root_));
    }
}

void XmlReader::read(std::string_view text) {
    while (!text.empty() && !tally_.has_stopped()) {
        if (state_ == State::parsing) {
            parse_some(text);
        } else if (text.front() == '<') {
            pass_over_tag(text);
        } else {
            pass_over_text(text);
        }
    }
}

void XmlReader::parse_some(std::string_view& text) {
    const std::string_view slice = text.substr(0, text.find('<', slice_size));
    const std::optional<XmlParser::Halt> halt = parser_.parse(slice);
    if (!halt) {
        parsed_ += slice.size();
        advance(text, slice.size());
        return;
    }
    // Go back to the start of the tag at fault, which may be the next entry's or the root's end.
    const std::size_t tag = slice.rfind('<', halt->offset - std::min(halt->offset, parsed_));
    advance(text, tag == std::string_view::npos ? 0 : tag);
    if (state_ == State::parsing) {
        recover(*halt);
    }
}

void XmlReader::pass_over_tag(std::string_view& text) {
    if (text.starts_with("</")) {
        const std::string_view name = leading_name(text.substr(2));
        if (state_ == State::after_fault && trim(text.substr(2 + name.size())).starts_with('>')) {
            see_end_tag(name);
        }
    } else {
        see_start_tag(leading_name(text.substr(1)));
    }
    if (state_ != State::parsing) {
        advance(text, 1);
    }
}

void XmlReader::pass_over_text(std::string_view& text) {
    const std::string_view run = text.substr(0, text.find('<'));
    // Inside an entry that was already delivered, a URL is an image's or the like.
    const bool may_be_an_entry = state_ == State::after_fault && !fault_is_in_entry_;
    if (may_be_an_entry && !is_feed(kind_) && split_once(run, '>').second.contains("://")) {
        note_lost_entry();
    }
    advance(text, run.size());
}

void XmlReader::see_start_tag(std::string_view name) {
    // If the last parser started at this very tag, it failed on it, so do not retry.
    const bool is_untried = start_offset_ != offset_;
    if (kind_of_root(name) != Kind::unknown && state_ != State::after_fault && is_untried) {
        start_at_root(name);
    } else if (state_ == State::before_root) {
        if (name == "html") {
            tally_.stop("the file is an HTML page, not a sitemap", "give a sitemap or a feed");
        }
    } else if (is_entry(name, kind_) && is_untried) {
        start_at_entry();
    } else if (state_ == State::after_fault && (is_entry(name, kind_) || is_address(name))) {
        note_lost_entry();
    }
}

void XmlReader::see_end_tag(std::string_view name) {
    if (name == root_) {
        state_ = State::after_root;
    } else if (is_address(name)) {
        note_lost_entry();
    }
}

void XmlReader::advance(std::string_view& text, std::size_t size) {
    const std::string_view passed = text.substr(0, size);
    for (std::size_t at = passed.find('\n'); at != std::string_view::npos;
         at = passed.find('\n', at + 1)) {
        ++line_;
    }
    offset_ += size;
    text.remove_prefix(size);
}

void XmlReader::start_parser() {
    if (++starts_ > most_starts) {
        tally_.stop("the XML is malformed beyond repair");
    }
    parser_.restart();
    state_ = State::parsing;
    start_offset_ = offset_;
    start_line_ = line_;
    parsed_ = 0;
    depth_ = 0;
}

void XmlReader::start_at_root(std::string_view name) {
    root_ = name;
    kind_ = kind_of_root(name);
    root_base_ = file_base_;
    if (state_ == State::before_root) {
        tally_.set_kind(kind_);
    }
    start_parser();
}

void XmlReader::start_at_entry() {
    start_parser();
    const std::string root_tag = "<" + root_ + ">";
    parser_.parse(root_tag);
    parsed_ = root_tag.size();
}

void XmlReader::recover(const XmlParser::Halt& halt) {
    if (halt.is_out_of_memory) {
        tally_.stop("the XML is too intricate to be a sitemap");
    }
    state_ = State::after_fault;
    fault_ = {line_, fmt::format("malformed XML: {}", halt.reason)};
    fault_is_counted_ = false;
    fault_is_in_entry_ = entry_.is_open();
    if (!fault_is_in_entry_) {
        return;
    }
    if (std::optional<Entry> entry = entry_.take()) {
        tally_.deliver(std::move(*entry));
    } else {
        note_lost_entry();
    }
}

void XmlReader::note_lost_entry() {
    if (!std::exchange(fault_is_counted_, true)) {
        tally_.reject(fault_.line, fault_.reason);
        tally_.mark_incomplete(fmt::format("line {} has {}", fault_.line, fault_.reason));
    }
}

void XmlReader::on_start(std::string_view name, Attributes attributes) {
    if (++depth_ > deepest_nesting) {
        tally_.stop(fmt::format("elements are nested over {} deep", deepest_nesting));
        parser_.halt("nested too deep");
    } else if (entry_.is_open() && entry_.is_next_entry(name)) {
        parser_.halt("an entry has no end tag");
    } else if (entry_.is_open()) {
        entry_.on_start(name, attributes);
    } else if (depth_ == 1) {
        root_base_ = rebased(root_base_, attributes["xml:base"]);
    } else if (is_entry(name, kind_) || (!is_feed(kind_) && is_address(name))) {
        const std::string_view xml_base = attributes["xml:base"];
        if (!xml_base.empty()) {
            entry_base_ = rebased(root_base_, xml_base);
        }
        entry_.begin(name, kind_, xml_base.empty() ? root_base_ : entry_base_);
    }
}

void XmlReader::on_text(std::string_view text) {
    if (entry_.is_open()) {
        entry_.on_text(text);
    } else if (!is_feed(kind_) && text.contains("://")) {
        fault_ = {start_line_ + parser_.line(), "an address outside any entry"};
        fault_is_counted_ = false;
        note_lost_entry();
    }
}

void XmlReader::on_end() {
    if (--depth_ == 0) {
        state_ = State::after_root;
        parser_.halt("the root has ended");
    }
    if (!entry_.is_open()) {
        return;
    }
    entry_.on_end();
    if (entry_.is_open()) {
        return;
    }
    if (std::optional<Entry> entry = entry_.take()) {
        tally_.deliver(std::move(*entry));
    } else {
        tally_.reject_address(start_line_ + parser_.line(), entry_.address());
    }
}

bool XmlReader::is_address(std::string_view name) const {
    const std::string_view prefix = prefix_of(name);
    return local_name(name) == (is_feed(kind_) ? "link" : "loc") &&
           (prefix.empty() || prefix == prefix_of(root_));
}

}  // namespace amble::sitemap
