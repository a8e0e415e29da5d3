#include "jobs/watch/watching.hpp"
#include "support/warc.hpp"

namespace amble::test {
namespace {

class History : public Watching {
protected:
    void SetUp() override {
        list({"/price", "/still"});
        site.handle("/still", with_etag(article("never edited"), "\"1\""));
        for (const std::string price : {"9", "12", "15"}) {
            site.route("/price", article("It costs " + price + " euros"));
            visit();
        }
    }

    Rows events() const {
        return parse_json_lines(amble.expect(0, {"history", site.url("/price"), "--json"}).out);
    }
    std::string diff(Arguments flags = {}) const {
        flags.insert(flags.begin(), {"diff", site.url("/price")});
        return amble.expect(0, std::move(flags)).out;
    }
    std::vector<WarcRecord> records() const {
        std::vector<WarcRecord> all;
        for (const Path& file : warc_files(amble.workspace())) {
            std::ranges::move(parse_warc(or_throw(read_file(file, megabytes(1)))),
                              std::back_inserter(all));
        }
        return all;
    }
    bool is_archived(std::string_view text) const {
        return std::ranges::any_of(
            records(), [&](const WarcRecord& record) { return record.block.contains(text); });
    }
};

TEST_F(History, ListsEachVersion) {
    EXPECT_THAT(column(events(), "visit"), ElementsAre(1, 2, 3));
    EXPECT_THAT(amble.run({"history", site.url("/unknown")}).err, HasSubstr("/unknown"));
}

TEST_F(History, DiffMarksTheWordsBetweenAnyTwoTimes) {
    const std::vector<Json> times = column(events(), "at");
    EXPECT_THAT(diff(), HasSubstr("It costs [-12-]{+15+} euros"));
    EXPECT_THAT(diff({"--from", times.at(0)}), HasSubstr("[-9-]{+15+}"));
    EXPECT_THAT(diff({"--to", times.at(1)}), HasSubstr("[-9-]{+12+}"));
    EXPECT_THAT(diff({"--unified"}), HasSubstr("-It costs 12 euros\n+It costs 15 euros\n"));
}

TEST_F(History, A304IsARevisitRecordThatNamesItsResponse) {
    const WarcRecord revisit = archived(amble.workspace(), "revisit").at(site.url("/still"));
    const WarcRecord response = archived(amble.workspace()).at(site.url("/still"));
    EXPECT_THAT(revisit.fields.at("WARC-Profile"), HasSubstr("server-not-modified"));
    EXPECT_EQ(revisit.fields.at("WARC-Refers-To-Date"), response.fields.at("WARC-Date"));
}

TEST_F(History, PruningWithinTheKeptTimeLosesNothing) {
    const std::size_t before = records().size();
    amble.expect(0, {"prune", "--keep", "90d"});
    EXPECT_EQ(records().size(), before);
    EXPECT_EQ(events().size(), 3);
}

TEST_F(History, PruningKeepsWhatLaterVisitsNeed) {
    amble.expect(0, {"prune", "--keep", "1ms"});
    EXPECT_FALSE(is_archived("It costs 9 euros"));
    EXPECT_TRUE(is_archived("It costs 15 euros"));
    EXPECT_TRUE(is_archived("never edited"));

    site.handle("/still", with_etag(article("edited at last"), "\"2\""));
    EXPECT_THAT(news(), ElementsAre("changed /still"));
    EXPECT_THAT(amble.rows("changes").at(0)["diff"], HasSubstr("-never edited\n"));
}

TEST_F(History, APagesTextOutlastsAFailedVisitAndPruning) {
    site.route("/price", {.body = "Sorry", .status = 500});
    visit();
    amble.expect(0, {"prune", "--keep", "1ms"});
    const Json row = row_where(amble.rows("pages", {"--with-text"}), "url", site.url("/price"));
    EXPECT_EQ(row["status"], 500);
    EXPECT_EQ(row["text"], "It costs 15 euros");
    EXPECT_THAT(amble.expect(0, {"search", "euros"}).out, HasSubstr("/price"));
}

}  // namespace
}  // namespace amble::test
