// Office Open XML's WordprocessingML (ECMA-376). Tracked changes are read as if accepted. Page
// headers, page footers and comments are left out.

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "formats/document/block_writer.hpp"
#include "formats/document/readers.hpp"
#include "formats/document/xml_part.hpp"

namespace amble::document {
namespace {

constexpr std::size_t most_styles = 10'000;
constexpr std::size_t longest_style_id = 256;
/// Outline levels 0 to 8 are headings.
constexpr int body_text_level = 9;

/// What a paragraph or a style says about its role. What it leaves open comes from its style.
struct ParagraphFormat {
    void take(const XmlTag& tag) {
        const std::string_view name = tag.name();
        if (name == "pStyle" || name == "basedOn") {
            style = tag.attribute("val").substr(0, longest_style_id);
        } else if (name == "outlineLvl") {
            outline_level = tag.number("val", body_text_level);
        } else if (name == "numId") {
            is_numbered = tag.attribute("val") != "0";
        } else if (name == "ilvl") {
            list_level = tag.number("val", 8);
        }
    }

    void inherit(const ParagraphFormat& base) {
        style = base.style;
        outline_level = outline_level ? outline_level : base.outline_level;
        is_numbered = is_numbered ? is_numbered : base.is_numbered;
        list_level = list_level ? list_level : base.list_level;
    }

    std::string style;
    std::optional<int> outline_level;
    std::optional<bool> is_numbered;
    std::optional<int> list_level;
};

/// Built-in styles have English names in every language, unlike their ids.
std::optional<int> outline_level_named(std::string_view name) {
    if (equals_ignoring_case(name, "title")) {
        return 0;
    }
    const bool is_heading = starts_with_ignoring_case(name, "heading") && name.size() <= 9 &&
                            name.back() >= '1' && name.back() <= '9';
    return is_heading ? std::optional(name.back() - '1') : std::nullopt;
}

class StyleSheet : public XmlHandler {
public:
    bool start(const XmlTag& tag) override {
        if (tag.name() == "style") {
            if (styles_.size() == most_styles) {
                return false;
            }
            current_ = &styles_[std::string(tag.attribute("styleId").substr(0, longest_style_id))];
        } else if (current_ != nullptr && tag.name() == "name") {
            current_->outline_level = outline_level_named(tag.attribute("val"));
        } else if (current_ != nullptr) {
            current_->take(tag);
        }
        return true;
    }

    ParagraphFormat resolve(ParagraphFormat format) const {
        // The count ends a loop of styles that are based on each other.
        for (int step = 0; step < 8 && !format.style.empty(); ++step) {
            const auto base = styles_.find(format.style);
            format.inherit(
                base != styles_.end()
                    ? base->second
                    : ParagraphFormat{.outline_level = outline_level_named(format.style)});
        }
        return format;
    }

private:
    std::map<std::string, ParagraphFormat> styles_;
    ParagraphFormat* current_ = nullptr;
};

class WordReader : public XmlHandler {
public:
    WordReader(const StyleSheet& styles, BlockWriter& writer) : styles_(styles), writer_(writer) {}

    bool start(const XmlTag& tag) override {
        // "Fallback" repeats the "Choice" before it, and "tabs" lists tab stops.
        static constexpr auto skipped = std::to_array<std::string_view>(
            {"Fallback", "del", "moveFrom", "pPrChange", "rPrChange", "tcPrChange", "tabs", "rt"});
        const std::string_view name = tag.name();
        if (name == "r") {
            is_hidden_ = false;
        } else if (name == "t") {
            in_text_ = true;
        } else if (name == "vanish") {
            const std::string_view value = tag.attribute("val");
            is_hidden_ = value != "0" && value != "false" && value != "off";
        } else if (name == "tab" || name == "ptab") {
            writer_.write("\t");
        } else if (name == "br" || name == "cr") {
            writer_.write("\n");
        } else if (name == "noBreakHyphen") {
            writer_.write("-");
        } else {
            start_structure(tag);
        }
        return std::ranges::find(skipped, name) == skipped.end();
    }

    void end(std::string_view name) override {
        in_text_ = false;
        if (name == "pPr") {
            apply_format();
        } else if (name == "p") {
            writer_.close_paragraph();
        } else if (name == "tc") {
            writer_.close_cell();
        } else if (name == "tr") {
            writer_.close_row();
        } else if (name == "tbl") {
            writer_.close_table();
        }
    }

    void text(std::string_view piece) override {
        if (in_text_ && !is_hidden_) {
            writer_.write(piece);
        }
    }

private:
    void start_structure(const XmlTag& tag) {
        const std::string_view name = tag.name();
        if (name == "p") {
            writer_.open_paragraph();
            format_ = {};
        } else if (name == "tbl") {
            writer_.open_table();
        } else if (name == "tr") {
            writer_.open_row();
        } else if (name == "tc") {
            writer_.open_cell();
        } else if (name == "gridSpan") {
            writer_.span_cell(tag.number("val", BlockWriter::widest_cell).value_or(1));
        } else {
            format_.take(tag);
        }
    }

    void apply_format() {
        const ParagraphFormat format = styles_.resolve(std::exchange(format_, {}));
        if (format.outline_level.value_or(body_text_level) < body_text_level) {
            writer_.set_role(Block::Role::heading, *format.outline_level + 1);
        } else if (format.is_numbered.value_or(false)) {
            writer_.set_role(Block::Role::list_item, format.list_level.value_or(0) + 1);
        }
    }

    const StyleSheet& styles_;
    BlockWriter& writer_;
    ParagraphFormat format_;
    bool in_text_ = false;
    bool is_hidden_ = false;
};

/// Where the package keeps its parts, if not in the usual places.
struct Relationships : XmlHandler {
    bool start(const XmlTag& tag) override {
        std::string_view target = tag.attribute("Target");
        target.remove_prefix(target.starts_with('/') ? 1 : 0);
        if (tag.attribute("Type").ends_with("/officeDocument")) {
            main = target;
        } else if (tag.attribute("Type").ends_with("/core-properties")) {
            properties = target;
        }
        return true;
    }

    std::string main = "word/document.xml";
    std::string properties = "docProps/core.xml";
};

}  // namespace

Contents read_docx(std::string_view bytes) {
    Zip zip(bytes);
    Relationships parts;
    read_xml_part(zip, "_rels/.rels", parts);
    const std::string folder = parts.main.substr(0, parts.main.rfind('/') + 1);
    StyleSheet styles;
    read_xml_part(zip, folder + "styles.xml", styles);

    BlockWriter writer;
    WordReader reader(styles, writer);
    if (!read_xml_part(zip, parts.main, reader)) {
        throw damaged();
    }
    read_xml_part(zip, folder + "footnotes.xml", reader);
    read_xml_part(zip, folder + "endnotes.xml", reader);
    auto properties = read_properties(zip, parts.properties, {"title", "creator", "created"});
    return {.blocks = std::move(writer).finish(),
            .title = properties["title"],
            .author = properties["creator"],
            .date = properties["created"]};
}

}  // namespace amble::document
