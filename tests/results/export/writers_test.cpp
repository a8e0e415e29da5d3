#include <gmock/gmock.h>

#include "engine/warc/records.hpp"
#include "results/export/tables.hpp"
#include "support/files.hpp"

namespace amble {
namespace {

using testing::HasSubstr;
using WriterMaker = std::unique_ptr<RowWriter> (*)(TextSink);

std::string table(WriterMaker make, std::vector<std::string_view> columns,
                  const std::vector<Cell>& row) {
    std::string text;
    const auto writer = make([&](std::string_view piece) { text += piece; });
    writer->begin(std::move(columns));
    writer->write(row);
    return text;
}

std::string every_kind_of_cell(WriterMaker make) {
    const std::vector<std::string> list{"a", "b"};
    return table(make, {"null", "yes", "count", "ratio", "text", "time", "list"},
                 {nullptr, true, number(-3), 0.25, std::string_view("é"), Time(1250ms), list});
}

TEST(JsonLines, WritesEveryKindOfCell) {
    EXPECT_EQ(every_kind_of_cell(json_lines_writer),
              R"({"null":null,"yes":true,"count":-3,"ratio":0.25,"text":"é",)"
              R"("time":"1970-01-01T00:00:01.250Z","list":["a","b"]})"
              "\n");
}

TEST(JsonLines, TextCanNeitherSplitARowNorSteerATerminal) {
    EXPECT_EQ(table(json_lines_writer, {"a"},
                    {std::string_view("\"\n\x1b\x7f\xc2\x9b\xff\xe2\x80\xa8\xe2\x80\xa9…")}),
              R"({"a":"\"\n\u001b\u007f\u009b�\u2028\u2029…"})"
              "\n");
}

TEST(Csv, WritesEveryKindOfCell) {
    EXPECT_EQ(every_kind_of_cell(csv_writer),
              "null,yes,count,ratio,text,time,list\r\n"
              ",true,-3,0.25,é,1970-01-01T00:00:01.250Z,\"a\nb\"\r\n");
}

TEST(Csv, TextStaysTextInASpreadsheet) {
    for (const auto& [text, field] : std::vector<std::pair<std::string_view, std::string>>{
             {"=1+1", "'=1+1"},
             {"+1", "'+1"},
             {"-1", "'-1"},
             {"@SUM(A1)", "'@SUM(A1)"},
             {"\t=1", "' =1"},
             {"\r\n=1", "\"'\n=1\""},
             {"a=1", "a=1"},
             {R"(say "a, b")", R"("say ""a, b""")"},
             {"a;=1", "\"a;=1\""},
             {"\x1b[2J\xff", " [2J�"},
         }) {
        EXPECT_EQ(table(csv_writer, {"a"}, {text}), "a\r\n" + field + "\r\n");
    }
}

class StoredText : public testing::Test {
protected:
    StoredText() { workspace->begin_new_archive({}); }

    void store(const std::string& type, const std::string& fields, const std::string& body) {
        const Url url = Url::parse("http://a.test/").value();
        const HttpResponse response{.head = ResponseHead("HTTP/1.1 200 OK\r\n" + fields + "\r\n"),
                                    .body = body};
        const warc::CaptureRecords records = warc::capture_records({url, {}, {}, response});
        ArchivePlace place = workspace->archives().append(records.members);
        place.size = records.response_size;
        save_page(workspace->database(), {.url = url.href(), .content_type = type, .place = place});
        workspace->commit();
    }

    std::string exported() {
        std::string text;
        export_pages(workspace->database(), {.text_from = workspace.get()},
                     *json_lines_writer([&](std::string_view piece) { text += piece; }));
        return text;
    }

    test::TempDir folder;
    std::unique_ptr<Workspace> workspace = Workspace::open_for_job(folder.path(), "crawl");
};

TEST_F(StoredText, IsDecodedAsItWasServed) {
    store("text/html", "Content-Type: text/html; charset=latin1\r\nContent-Encoding: gzip\r\n",
          test::gzip("<script>no</script><p>Cr\xe8me"));
    EXPECT_THAT(exported(), HasSubstr(R"("text":"Crème)"));
}

TEST_F(StoredText, IsNullForWhatIsNoPage) {
    store("image/png", "", "<p>no");
    EXPECT_THAT(exported(), HasSubstr(R"("text":null)"));
    store("", "", "\x89PNG\r\n\x1a\n\x01\x02");
    EXPECT_THAT(exported(), HasSubstr(R"("text":null)"));
}

TEST_F(StoredText, NamesAnArchiveThatIsGone) {
    store("text/html", "", "<p>text");
    std::filesystem::remove_all(folder.path() / "warc");
    EXPECT_THAT([&] { exported(); }, testing::ThrowsMessage<Failure>(HasSubstr(".warc.gz")));
}

}  // namespace
}  // namespace amble
