#include <gmock/gmock.h>

#include <cstdlib>
#include <future>

#include "formats/document/readers.hpp"
#include "formats/document/samples.hpp"
#include "support/files.hpp"
#include "support/repeated.hpp"

namespace amble::document {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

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
