#include "formats/document/document.hpp"

#include <gmock/gmock.h>

#include "formats/document/samples.hpp"
#include "formats/document/zip.hpp"
#include "support/repeated.hpp"

namespace amble::document {
namespace {

using testing::ElementsAre;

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
    EXPECT_EQ(cause_of(R"({\rtf1\ansi Tides})", "application/rtf"), Cause::unsupported);
    EXPECT_EQ(cause_of("%!PS-Adobe-3.0\n(Tides) show", ""), Cause::unsupported);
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
    const std::string locked =
        "\xd0\xcf\x11\xe0\0\0E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e\0"s;
    EXPECT_EQ(cause_of(locked, media_type_of(Kind::docx)), Cause::encrypted);
    EXPECT_EQ(cause_of(locked), Cause::encrypted);
    EXPECT_EQ(cause_of(docx_of("<w:p><w:r><w:drawing/></w:r></w:p>")), Cause::scanned);
    EXPECT_EQ(cause_of(odt_of("")), Cause::scanned);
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

}  // namespace
}  // namespace amble::document
