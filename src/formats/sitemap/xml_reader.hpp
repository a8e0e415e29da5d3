#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "formats/sitemap/entry_builder.hpp"
#include "formats/sitemap/tally.hpp"
#include "formats/sitemap/xml_parser.hpp"

namespace amble::sitemap {

/// Reads the entries of an XML sitemap or feed from the Repairer's output.
///
/// An XML parser stops at the first error. This reader then skips tags until the next entry, and
/// starts a new parser there, inside a synthetic root. The file counts as complete only if the
/// skipped part cannot have held a URL, and the root's end tag is reached.
class XmlReader : private XmlParser::Handler {
public:
    XmlReader(const std::optional<Url>& base, Tally& tally)
        : file_base_(base), tally_(tally), parser_(*this) {}

    void write(std::string_view text);
    void finish();

private:
    enum class State { before_root, parsing, after_fault, after_root };

    /// `text` must not end inside a tag. Each of the next three consumes some, or changes state.
    void read(std::string_view text);
    void parse_some(std::string_view& text);
    void pass_over_tag(std::string_view& text);
    void pass_over_text(std::string_view& text);
    void see_start_tag(std::string_view name);
    void see_end_tag(std::string_view name);
    void advance(std::string_view& text, std::size_t size);

    void start_parser();
    void start_at_root(std::string_view name);
    void start_at_entry();
    void recover(const XmlParser::Halt& halt);
    void note_lost_entry();

    void on_start(std::string_view name, Attributes attributes) override;
    void on_text(std::string_view text) override;
    void on_end() override;

    /// "loc" or "link", without the prefix of an extension.
    bool is_address(std::string_view name) const;

    const std::optional<Url>& file_base_;
    Tally& tally_;
    XmlParser parser_;
    EntryBuilder entry_;

    State state_ = State::before_root;
    std::string root_;
    Kind kind_ = Kind::unknown;
    /// The file's address, as changed by xml:base on the root, and then on the entry.
    std::optional<Url> root_base_;
    std::optional<Url> entry_base_;

    /// Text from the last "<" on, which may be an unfinished tag.
    std::string pending_;
    /// The position of the first unread byte.
    std::uint64_t offset_ = 0;
    std::uint64_t line_ = 1;

    /// Where the present parser started, and how much it has been given.
    std::optional<std::uint64_t> start_offset_;
    std::uint64_t start_line_ = 1;
    std::uint64_t parsed_ = 0;
    int depth_ = 0;
    int starts_ = 0;

    /// The last fault, and whether it has yet been blamed for a lost entry.
    Problem fault_;
    bool fault_is_counted_ = false;
    bool fault_is_in_entry_ = false;
};

}  // namespace amble::sitemap
