#include "jobs/crawl/archiving.hpp"

namespace amble::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Le;
using testing::SizeIs;

constexpr std::string_view noindex = "<meta name=robots content=noindex>";

Strings numbered_paths(std::string_view prefix, int count) {
    Strings paths;
    for (int i = 0; i < count; ++i) {
        paths.push_back(fmt::format("{}{}", prefix, i));
    }
    return paths;
}

int number_in(const Hit& hit) {
    return std::stoi(hit.path.substr(hit.path.find_last_not_of("0123456789") + 1));
}

Response form_for(const Hit& hit) {
    return {
        fmt::format("{}<h1>Log in</h1><p>Enter your name and your password to go on, or ask for "
                    "a new one.</p><input type=hidden value='{}'>",
                    noindex, hit.path)};
}

class Families : public Crawling {
protected:
    Strings asked_for(std::string_view part) const {
        Strings paths = site.pages();
        std::erase_if(paths, [part](const std::string& path) { return !path.contains(part); });
        return paths;
    }
};

TEST_F(Families, FormsThatSayNoindexAndRepeatAreLearntFromAFew) {
    site.route("/", page(numbered_paths("/w.php?title=Login&returnto=", 100)));
    site.handle("*", form_for);
    const Json result = summary();
    EXPECT_THAT(asked_for("Login"), SizeIs(Le(9)));
    EXPECT_THAT(column(result["traps"], "kind"), ElementsAre("noindex_repeats"));
    EXPECT_EQ(result["gaps"][0]["count"], 100 - asked_for("Login").size());
    crawl({"--trap-limit", "none"});
    EXPECT_THAT(asked_for("Login"), SizeIs(100));
}

TEST_F(Families, PagesThatSayNoindexAndHaveTextOfTheirOwnAreAllKept) {
    site.route("/", page(numbered_paths("/note?id=", 60)));
    site.handle(
        "*", [](const Hit& hit) { return number_in(hit) < 6 ? form_for(hit) : page({}, noindex); });
    EXPECT_THAT(summary()["gaps"], IsEmpty());
    EXPECT_THAT(asked_for("note"), SizeIs(60));
}

TEST_F(Families, ListsThatSayNoindexAreFollowedWhileTheyLeadToArticles) {
    site.route("/", page({"/list?page=1"}));
    site.handle("*", [](const Hit& hit) {
        const int number = number_in(hit);
        Response list = form_for(hit);
        list.body += fmt::format("<a href=/post/{0}>More</a><a href=/list?page={1}>Next</a>",
                                 number, std::min(number + 1, 40));
        return hit.path.starts_with("/list") ? list : page();
    });
    crawl();
    EXPECT_THAT(asked_for("/post/"), SizeIs(40));
}

TEST_F(Families, AQueryThatShowsEveryFileAgainIsLearntButNoFileIsLost) {
    std::map<std::string, Response> files;
    Strings links;
    for (const std::string& commit : numbered_paths("?id=", 20)) {
        for (const std::string& file : numbered_paths("/tree/file-", 10)) {
            files.try_emplace(file, page());
            links.push_back(file + commit);
        }
    }
    links.emplace_back("/tree/deleted?id=19");
    files.emplace("/tree/deleted", page());
    site.route("/", page(links));
    site.handle("*", [&files](const Hit& hit) {
        Response file = files.at(hit.path.substr(0, hit.path.find('?')));
        file.body += "<!--" + hit.path + "-->";
        return file;
    });
    EXPECT_THAT(column(summary()["traps"], "kind"), Contains("variants"));
    EXPECT_THAT(asked_for("/tree/"), SizeIs(Le(25)));
    EXPECT_THAT(asked_for("?id=0"), SizeIs(10));
    EXPECT_THAT(asked_for("deleted"), SizeIs(1));
}

TEST_F(Families, FutureEventsWithTextOfTheirOwnAreNoCalendar) {
    const auto path_of = [](int month) {
        return fmt::format("/events/{}-{:02}-15/", 2140 + (month / 12), (month % 12) + 1);
    };
    site.route("/", page({path_of(0)}));
    for (int month = 0; month < 150; ++month) {
        site.route(path_of(month), page({path_of(std::min(month + 1, 149))}));
    }
    EXPECT_THAT(summary()["traps"], IsEmpty());
    EXPECT_THAT(asked_for("/events/"), SizeIs(150));
}

}  // namespace
}  // namespace amble::test
