#include "formats/document/document.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <future>

#include "base/handle.hpp"
#include "formats/document/readers.hpp"
#include "formats/document/zip.hpp"
#include "support/files.hpp"
#include "support/repeated.hpp"

namespace amble::document {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using Cause = Problem::Cause;
using Files = std::vector<std::pair<std::string, std::string>>;

std::string zip_of(const Files& files, const char* options = "") {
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

std::string docx_of(const std::string& body, Files more = {}) {
    more.emplace_back("word/document.xml",
                      "<w:document><w:body>" + body + "</w:body></w:document>");
    return zip_of(more);
}

std::string word_paragraph(std::string_view text, std::string_view format = "") {
    return fmt::format("<w:p><w:pPr>{}</w:pPr><w:r><w:t>{}</w:t></w:r></w:p>", format, text);
}

std::string odt_of(const std::string& body, Files more = {}) {
    more.emplace_back("mimetype", media_type_of(Kind::odt));
    more.emplace_back("content.xml", "<office:text>" + body + "</office:text>");
    return zip_of(more);
}

std::string pdf_of(std::string_view drawing, std::string_view trailer = "") {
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

std::string tide_table() {
    return pdf_of("BT /F 12 Tf 50 700 Td (High </pre> &amp; low) Tj 0 -200 Td (Neap) Tj ET");
}

std::vector<std::string> described(const Contents& contents) {
    std::vector<std::string> lines;
    lines.reserve(contents.blocks.size());
    for (const Block& block : contents.blocks) {
        lines.push_back(fmt::format("{}{} {}", "phlr"[std::to_underlying(block.role)], block.level,
                                    block.text));
    }
    return lines;
}

std::optional<Cause> cause_of(std::string_view bytes, std::string_view type = "") {
    const Contents contents = read(bytes, type);
    EXPECT_TRUE(!contents.problem || (contents.text.empty() && contents.blocks.empty()));
    return contents.problem ? std::optional(contents.problem->cause) : std::nullopt;
}

TEST(Kind, TheContentDecides) {
    const std::string png = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR"s;
    EXPECT_EQ(kind_of(tide_table(), "text/html"), Kind::pdf);
    EXPECT_EQ(kind_of("Warning: line 3\n" + tide_table(), ""), Kind::pdf);
    EXPECT_EQ(kind_of("A PDF starts with %PDF-1.4.", ""), Kind::text);
    EXPECT_EQ(kind_of(docx_of(""), "application/octet-stream"), Kind::docx);
    EXPECT_EQ(kind_of(odt_of(""), "application/zip"), Kind::odt);
    EXPECT_EQ(kind_of(zip_of({{"xl/workbook.xml", "<a/>"}}), "text/plain"), Kind::other);
    EXPECT_EQ(kind_of("a,b\n1,2\n", "application/vnd.ms-excel"), Kind::text);
    EXPECT_EQ(kind_of("<!doctype html><p>Log in", "application/pdf"), Kind::html);
    EXPECT_EQ(kind_of("<p align=center>\n# Read me", "text/markdown"), Kind::text);
    EXPECT_EQ(kind_of("bare words", "text/html"), Kind::html);
    EXPECT_EQ(kind_of(png, "text/html"), Kind::other);
    EXPECT_EQ(cause_of(png, "image/png"), Cause::unsupported);
}

TEST(PlainText, IsDecodedAndKeepsItsSpacing) {
    EXPECT_EQ(read("if a:\r\n\tb\r\n\r\nc\x1b[0m\n", "").text, "if a:\n\tb\n\nc [0m");
    EXPECT_EQ(read("caf\xe9", "text/plain; charset=latin1").text, "café");
    EXPECT_EQ(read("\xff\xfeh\0\xe9\0"s, "application/octet-stream").text, "hé");
    EXPECT_EQ(read("café <meta charset=koi8-r>", "text/plain").text, "café <meta charset=koi8-r>");
}

TEST(Docx, KeepsHeadingsListsAndCellsApart) {
    const std::string styles =
        "<w:styles><w:style w:styleId='berschrift2'><w:name w:val='heading 2'/></w:style>"
        "<w:style w:styleId='Mine'><w:name w:val='Mine'/><w:basedOn w:val='berschrift2'/></w:style>"
        "<w:style w:styleId='Loop'><w:basedOn w:val='Loop'/></w:style></w:styles>";
    const std::string table =
        "<w:tbl><w:tr><w:tc>" + word_paragraph("a") + word_paragraph("b") +
        "</w:tc><w:tc><w:p/></w:tc><w:tc><w:tbl><w:tr><w:tc>" + word_paragraph("c") +
        "</w:tc><w:tc>" + word_paragraph("d") +
        "</w:tc></w:tr></w:tbl></w:tc></w:tr><w:tr><w:tc><w:tcPr><w:gridSpan w:val='2'/></w:tcPr>" +
        word_paragraph("e") + "</w:tc><w:tc>" + word_paragraph("f") + "</w:tc></w:tr></w:tbl>";
    const Contents contents = read(
        docx_of(
            word_paragraph("Tides", "<w:pStyle w:val='Heading1'/>") +
                word_paragraph("Neap", "<w:pStyle w:val='Mine'/>") + "<w:p/>" +
                word_paragraph("Low",
                               "<w:numPr><w:ilvl w:val='1'/><w:numId w:val='3'/></w:numPr>") +
                word_paragraph("Plain", "<w:pStyle w:val='Loop'/>") + table,
            {{"word/styles.xml", styles},
             {"word/footnotes.xml", "<w:footnotes>" + word_paragraph("Note") + "</w:footnotes>"},
             {"docProps/core.xml",
              "<p><dc:title>On\n tides</dc:title><dc:creator>Port</dc:creator>"
              "<t:created>2024-05-01T08:00:00Z</t:created></p>"}}),
        "");
    EXPECT_THAT(described(contents), ElementsAre("h1 Tides", "h2 Neap", "l2 Low", "p0 Plain",
                                                 "r1 a b\t\tc d", "r2 e\t\tf", "p0 Note"));
    EXPECT_EQ(contents.text, "Tides\nNeap\nLow\nPlain\na b\t\tc d\ne\t\tf\nNote");
    EXPECT_EQ(contents.title + '|' + contents.author + '|' + contents.date,
              "On tides|Port|2024-05-01T08:00:00Z");
}

TEST(Docx, GivesOnlyWhatIsShown) {
    const std::string box = "<w:txbxContent>" + word_paragraph("Box") + "</w:txbxContent>";
    EXPECT_EQ(read(docx_of("<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Hi</w:t></w:r>"
                           "<w:del><w:r><w:tab/><w:delText>old</w:delText></w:r></w:del>"
                           "<w:r><w:rPr><w:vanish/></w:rPr><w:t>secret</w:t></w:r>"
                           "<w:r><w:instrText>PAGE</w:instrText><mc:Choice>" +
                           box + "</mc:Choice><mc:Fallback>" + box +
                           "</mc:Fallback></w:r><w:ins><w:r><w:t>gh</w:t><w:tab/><w:t>a</w:t>"
                           "<w:br/><w:t>b</w:t></w:r></w:ins></w:p>"),
                   "")
                  .text,
              "High\ta\nb\nBox");
}

TEST(Odt, KeepsHeadingsListsAndCellsApart) {
    const Contents contents = read(
        odt_of("<text:tracked-changes><text:p>old</text:p></text:tracked-changes>"
               "<text:h text:outline-level='2'>Tides</text:h><text:p>a\n  b<text:s text:c='2'/>c"
               "<text:note><text:note-citation>1</text:note-citation><text:p>Note</text:p>"
               "</text:note> d<office:annotation><text:p>why?</text:p></office:annotation></text:p>"
               "<text:list><text:list-item><text:p>one</text:p><text:list><text:list-item>"
               "<text:p>two</text:p></text:list-item></text:list></text:list-item></text:list>"
               "<table:table><table:table-row><table:table-cell table:number-columns-repeated='2'>"
               "<text:p>x</text:p></table:table-cell><table:covered-table-cell/><table:table-cell>"
               "<text:p>y</text:p></table:table-cell></table:table-row></table:table>",
               {{"meta.xml",
                 "<m><dc:title>T</dc:title><dc:creator>Later</dc:creator><meta:initial-creator>"
                 "First</meta:initial-creator><dc:date>2024-05-01 or so</dc:date></m>"}}),
        "");
    EXPECT_THAT(described(contents), ElementsAre("h2 Tides", "p0 a b  c d", "p0 Note", "l1 one",
                                                 "l2 two", "r1 x\tx\t\ty"));
    EXPECT_EQ(contents.title + '|' + contents.author + '|' + contents.date, "T|First|2024-05-01");
}

TEST(Office, SaysWhyAFileHasNoText) {
    const std::string whole = docx_of(word_paragraph("words"));
    EXPECT_EQ(cause_of(whole.substr(0, whole.size() - 40)), Cause::damaged);
    EXPECT_EQ(cause_of(docx_of("<w:p>")), Cause::damaged);
    EXPECT_EQ(cause_of(zip_of({{"word/document.xml", "<!DOCTYPE a [<!ENTITY b 'c'>]><a>&b;</a>"}})),
              Cause::damaged);
    EXPECT_EQ(cause_of(zip_of({{"word/document.xml", "<a/>"}}, "zip:encryption=zipcrypt")),
              Cause::encrypted);
    EXPECT_EQ(cause_of("\xd0\xcf\x11\xe0\0\0E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e\0"s,
                       media_type_of(Kind::docx)),
              Cause::encrypted);
    EXPECT_EQ(cause_of(odt_of("", {{"META-INF/manifest.xml", "<m><m:encryption-data/></m>"}})),
              Cause::encrypted);
    EXPECT_EQ(read(docx_of(word_paragraph("words"), {{"docProps/core.xml", "<a"}}), "").text,
              "words");
}

TEST(Office, BombsAreRefused) {
    EXPECT_EQ(cause_of(docx_of(repeated("<a>", 500'000))), Cause::too_large);
    EXPECT_EQ(cause_of(docx_of("<a b='" + std::string(xml_memory.count, 'c') + "'/>")),
              Cause::too_large);
    EXPECT_EQ(
        cause_of(odt_of("<table><table-row><table-cell number-columns-repeated='999'><p>" +
                        std::string(2'000'000, 'x') + "</p></table-cell></table-row></table>")),
        Cause::too_large);
    EXPECT_EQ(cause_of(odt_of(repeated("<p>x</p>", most_blocks + 1))), Cause::too_large);
    EXPECT_EQ(cause_of(docx_of("", Files(most_zip_entries, {"a", ""}))), Cause::too_large);
}

TEST(Office, UnpackingStopsAtTheLimit) {
    const std::string bytes = zip_of({{"a", std::string(most_unpacked.count / 16, ' ')}});
    Zip zip(bytes);
    for (int i = 0; i < 16; ++i) {
        EXPECT_TRUE(zip.unpack("A", [](std::string_view) {}));
    }
    EXPECT_THROW(zip.unpack("a", [](std::string_view) {}), Unreadable);
}

TEST(Pdf, HasTextAndProperties) {
    const Contents contents = read(tide_table(), "");
    EXPECT_THAT(described(contents), ElementsAre("p0 High </pre> &amp; low", "p0 Neap"));
    EXPECT_EQ(contents.title + '|' + contents.author + '|' + contents.date,
              "Tides <pre> & times|The \"port\"|2024-05-01T08:30:00+02:00");
}

TEST(Pdf, SaysWhyItHasNoText) {
    EXPECT_EQ(cause_of(pdf_of("0 0 100 100 re f")), Cause::scanned);
    EXPECT_EQ(cause_of(tide_table().substr(0, 60)), Cause::damaged);
    EXPECT_EQ(cause_of("", "application/pdf"), Cause::damaged);
    const std::string lock = fmt::format(
        "/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({0})/U({0})>>", std::string(32, 'k'));
    EXPECT_EQ(cause_of(pdf_of("", lock)), Cause::encrypted);
}

TEST(Documents, SeveralThreadsReadAtOnce) {
    const std::string word = docx_of(word_paragraph("words"));
    std::vector<std::future<std::string>> texts(6);
    for (auto& text : texts) {
        text = std::async(std::launch::async,
                          [&] { return read(word, "").text + read(tide_table(), "").text; });
    }
    for (auto& text : texts) {
        EXPECT_EQ(text.get(), "wordsHigh </pre> &amp; low\nNeap");
    }
}

// NOLINTBEGIN(concurrency-mt-unsafe): these tests have one thread
/// Makes a folder of its own the whole of PATH.
class StandInReader : public testing::Test {
protected:
    void SetUp() override { setenv("PATH", folder_.path().c_str(), 1); }
    void TearDown() override { setenv("PATH", old_path_.c_str(), 1); }

    /// What reading says when pdftotext is this shell script.
    std::string outcome(const std::string& script, Duration time = pdf_time) {
        std::filesystem::permissions(
            folder_.write("pdftotext", "#!/bin/sh\nPATH=/usr/bin:/bin\n" + script),
            std::filesystem::perms::owner_all);
        try {
            return read_pdf(repeated("%PDF-\n", 200'000), {pdf_memory, time, kilobytes(100)})
                .blocks.at(0)
                .text;
        } catch (const Unreadable& reason) {
            return reason.what();
        }
    }

private:
    test::TempDir folder_;
    std::string old_path_ = std::getenv("PATH");
};
// NOLINTEND(concurrency-mt-unsafe)

TEST_F(StandInReader, AMissingReaderNamesItsPackage) {
    const Contents contents = read(tide_table(), "");
    ASSERT_TRUE(contents.problem);
    EXPECT_EQ(contents.problem->cause, Cause::no_reader);
    EXPECT_THAT(contents.problem->message, HasSubstr("install the package poppler-utils"));
}

TEST_F(StandInReader, ItRunsUnderLimits) {
    EXPECT_EQ(outcome("read line; echo \"<pre>$(ulimit -v)</pre>\""), "1048576");
    EXPECT_EQ(outcome("sleep 600", 100ms), "took more than 100 ms to read");
    EXPECT_EQ(outcome("exec <&- >&- 2>&-; sleep 600", 100ms), "took more than 100 ms to read");
    EXPECT_THAT(outcome("yes"), HasSubstr("too large"));
    EXPECT_THAT(outcome("echo Out of memory >&2; kill -ABRT $$"), HasSubstr("of memory"));
    EXPECT_EQ(outcome("kill -SEGV $$"), "is damaged");
}

}  // namespace
}  // namespace amble::document
