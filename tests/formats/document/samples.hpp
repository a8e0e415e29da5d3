#pragma once

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "base/handle.hpp"
#include "formats/document/document.hpp"

// Small files of each format, and what reading them gives.
namespace amble::document {

using namespace std::string_literals;
using Cause = Problem::Cause;
using Files = std::vector<std::pair<std::string, std::string>>;

inline std::string zip_of(const Files& files, const char* options = "") {
    std::string bytes;
    const Handle<archive, archive_write_free> zip(archive_write_new());
    archive_write_set_format_zip(zip.get());
    archive_write_set_options(zip.get(), options);
    archive_write_set_passphrase(zip.get(), "secret");
    archive_write_set_bytes_in_last_block(zip.get(), 1);
    const auto take = [](archive*, void* to, const void* data, std::size_t size) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
        return static_cast<la_ssize_t>(size);
    };
    archive_write_open(zip.get(), &bytes, nullptr, take, nullptr);
    for (const auto& [name, contents] : files) {
        const Handle<archive_entry, archive_entry_free> entry(archive_entry_new());
        archive_entry_set_pathname(entry.get(), name.c_str());
        archive_entry_set_filetype(entry.get(), AE_IFREG);
        archive_write_header(zip.get(), entry.get());
        archive_write_data(zip.get(), contents.data(), contents.size());
    }
    archive_write_close(zip.get());
    return bytes;
}

inline std::string docx_of(const std::string& body, Files more = {}) {
    more.emplace_back("word/document.xml",
                      "<w:document><w:body>" + body + "</w:body></w:document>");
    return zip_of(more);
}

inline std::string word_paragraph(std::string_view text, std::string_view format = "") {
    return fmt::format("<w:p><w:pPr>{}</w:pPr><w:r><w:t>{}</w:t></w:r></w:p>", format, text);
}

inline std::string odt_of(const std::string& body, Files more = {}) {
    more.emplace_back("mimetype", media_type_of(Kind::odt));
    more.emplace_back("content.xml", "<office:text>" + body + "</office:text>");
    return zip_of(more);
}

inline std::string pdf_of(std::string_view drawing, std::string_view trailer = "") {
    const std::vector<std::string> objects{
        "<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R"s +
            "/Resources<</Font<</F <</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>>>>>>>",
        fmt::format("<</Length {}>>\nstream\n{}\nendstream", drawing.size(), drawing),
        R"(<</Title(Tides <pre> & times)/Author(The "port"))"s +
            "/CreationDate(D:20240501083000+02'00')>>"};
    std::string file = "%PDF-1.4\n";
    std::string table = "xref\n0 6\n0000000000 65535 f \n";
    for (std::size_t i = 0; i < objects.size(); ++i) {
        table += fmt::format("{:010} 00000 n \n", file.size());
        file += fmt::format("{} 0 obj\n{}\nendobj\n", i + 1, objects[i]);
    }
    return fmt::format("{}{}trailer\n<</Size 6/Root 1 0 R/Info 5 0 R{}>>\nstartxref\n{}\n%%EOF\n",
                       file, table, trailer, file.size());
}

inline std::string tide_table() {
    return pdf_of("BT /F 12 Tf 50 700 Td (High </pre> &amp; low) Tj 0 -200 Td (Neap) Tj ET");
}

inline std::vector<std::string> described(const Contents& contents) {
    std::vector<std::string> lines;
    lines.reserve(contents.blocks.size());
    for (const Block& block : contents.blocks) {
        lines.push_back(fmt::format("{}{} {}", "phlr"[std::to_underlying(block.role)], block.level,
                                    block.text));
    }
    return lines;
}

inline std::optional<Cause> cause_of(std::string_view bytes, std::string_view type = "") {
    const Contents contents = read(bytes, type);
    EXPECT_TRUE(!contents.problem || (contents.text.empty() && contents.blocks.empty()));
    return contents.problem ? std::optional(contents.problem->cause) : std::nullopt;
}

}  // namespace amble::document
