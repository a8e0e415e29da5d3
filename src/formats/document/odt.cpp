// OpenDocument text (ODF 1.3). Tracked changes are read as if accepted. Page headers, page footers
// and comments are left out.

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "formats/document/block_writer.hpp"
#include "formats/document/readers.hpp"
#include "formats/document/xml_part.hpp"

namespace amble::document {
namespace {

constexpr int deepest_level = 10;
constexpr int most_spaces = 100;

class OdtReader : public XmlHandler {
public:
    bool start(const XmlTag& tag) override {
        static constexpr auto skipped =
            std::to_array<std::string_view>({"annotation", "binary-data", "desc", "note-citation",
                                             "number", "ruby-text", "tracked-changes"});
        const std::string_view name = tag.name();
        // A drawing's "title" is its tooltip. Elsewhere that name is a field, which is shown.
        if (std::ranges::find(skipped, name) != skipped.end() || (name == "title" && in_frame_)) {
            return false;
        }
        in_frame_ = in_frame_ || name == "frame";
        if (name == "p" || name == "h") {
            start_paragraph(tag);
        } else if (name == "s") {
            write(std::string(static_cast<std::size_t>(tag.number("c", most_spaces).value_or(1)),
                              ' '));
        } else if (name == "tab") {
            write("\t");
        } else if (name == "line-break") {
            write("\n");
        } else {
            start_structure(tag);
        }
        return true;
    }

    void end(std::string_view name) override {
        if (name == "p" || name == "h") {
            writer_.close_paragraph();
            after_space_ = false;
        } else if (name == "list") {
            --lists_;
        } else if (name == "frame") {
            in_frame_ = false;
        } else if (name == "table-cell" || name == "covered-table-cell") {
            writer_.close_cell();
        } else if (name == "table-row") {
            writer_.close_row();
        } else if (name == "table") {
            writer_.close_table();
        }
    }

    /// A run of white space in the XML is one space.
    void text(std::string_view piece) override {
        std::string collapsed;
        for (const char c : piece) {
            if (!std::exchange(after_space_, is_space(c)) || !is_space(c)) {
                collapsed += is_space(c) ? ' ' : c;
            }
        }
        writer_.write(collapsed);
    }

    std::vector<Block> finish() && { return std::move(writer_).finish(); }

private:
    void write(std::string_view text) {
        writer_.write(text);
        after_space_ = false;
    }

    void start_paragraph(const XmlTag& tag) {
        writer_.open_paragraph();
        const bool starts_item = std::exchange(starts_item_, false);
        if (tag.name() == "h") {
            const int level = tag.number("outline-level", deepest_level).value_or(1);
            writer_.set_role(Block::Role::heading, std::max(level, 1));
        } else if (starts_item) {
            writer_.set_role(Block::Role::list_item, std::clamp(lists_, 1, deepest_level));
        }
    }

    void start_structure(const XmlTag& tag) {
        const std::string_view name = tag.name();
        if (name == "list") {
            ++lists_;
        } else if (name == "list-item") {
            starts_item_ = true;
        } else if (name == "table") {
            writer_.open_table();
        } else if (name == "table-row") {
            writer_.open_row();
        } else if (name == "table-cell" || name == "covered-table-cell") {
            writer_.open_cell();
            writer_.repeat_cell(
                tag.number("number-columns-repeated", BlockWriter::widest_cell).value_or(1));
        }
    }

    BlockWriter writer_;
    int lists_ = 0;
    bool starts_item_ = false;
    bool in_frame_ = false;
    bool after_space_ = false;
};

struct ManifestReader : XmlHandler {
    bool start(const XmlTag& tag) override {
        if (tag.name() == "encryption-data") {
            throw encrypted();
        }
        return true;
    }
};

}  // namespace

Contents read_odt(std::string_view bytes) {
    Zip zip(bytes);
    ManifestReader manifest;
    read_xml_part(zip, "META-INF/manifest.xml", manifest);
    OdtReader reader;
    if (!read_xml_part(zip, "content.xml", reader)) {
        throw damaged();
    }
    auto properties = read_properties(
        zip, "meta.xml", {"title", "initial-creator", "creator", "creation-date", "date"});
    const auto either = [&](std::string_view first, std::string_view second) {
        return properties[properties[first].empty() ? second : first];
    };
    return {.blocks = std::move(reader).finish(),
            .title = properties["title"],
            .author = either("initial-creator", "creator"),
            .date = either("creation-date", "date")};
}

}  // namespace amble::document
