#include <fmt/format.h>

#include <chrono>
#include <set>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "jobs/crawl/crawling.hpp"
#include "support/warc.hpp"

namespace amble::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

/// "About 100".
constexpr std::size_t most_in_a_trap = 120;

/// Letters that no other seed gives.
std::string made_up_word(std::string_view seed) {
    std::string word;
    for (std::uint64_t hash = hash64(seed); word.size() < 9; hash /= 26) {
        word += static_cast<char>('a' + (hash % 26));
    }
    return word;
}

std::string made_up_words(std::string_view seed, int count) {
    std::string words;
    for (int i = 0; i < count; ++i) {
        words += made_up_word(fmt::format("{} {}", seed, i)) + ' ';
    }
    return words;
}

/// A page that is mostly its site's template.
Response templated(std::string_view text, const Strings& links = {}) {
    std::string body = fmt::format("<nav>{}</nav><p>{}</p>", made_up_words("menu", 300), text);
    for (const std::string& link : links) {
        body += fmt::format("<a href='{}'>more</a>", link);
    }
    return {body};
}

int last_number(const Hit& hit) {
    return std::stoi(hit.path.substr(hit.path.find_last_not_of("0123456789") + 1));
}

Strings numbered(std::string_view prefix, int first, int count) {
    Strings paths;
    for (int i = first; i < first + count; ++i) {
        paths.push_back(fmt::format("{}{}", prefix, i));
    }
    return paths;
}

/// Months are counted from January of the year 0.
int this_month() {
    const std::chrono::year_month_day today(
        std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now()));
    return (static_cast<int>(today.year()) * 12) +
           static_cast<int>(static_cast<unsigned>(today.month())) - 1;
}

std::string month_path(int month) {
    return fmt::format("/agenda/{}/{:02}", month / 12, (month % 12) + 1);
}

int month_of(const Hit& hit) {
    return (std::stoi(hit.path.substr(std::string_view("/agenda/").size())) * 12) +
           last_number(hit) - 1;
}

class Traps : public Crawling {
protected:
    /// Crawls a site that `handler` makes up below `entry`, and gives the kinds of its traps.
    std::vector<Json> traps_below(const std::string& entry, Site::Handler handler,
                                  Arguments flags = {}) {
        site.route("/", page({entry}));
        site.handle("*", std::move(handler));
        flags.insert(flags.end(), {"--max-pages", "3000"});
        const Json result = summary(flags);
        EXPECT_EQ(result["ending"], "done");
        return column(result["traps"], "kind");
    }
};

TEST_F(Traps, TrackingSearchesAndActionsAreLeftOut) {
    site.route("/", page({"/a?utm_source=x", "/a?gclid=1", "/b?id=7&PHPSESSID=f00", "/find?q=cats",
                          "/logout", "/go"}));
    site.route("/go", redirect("/cart/add/7"));
    site.route("*", page());
    const Json skipped = summary()["skipped"];
    EXPECT_THAT(site.pages(), UnorderedElementsAre("/", "/a", "/b?id=7", "/go"));
    EXPECT_EQ(skipped["search"], 1);
    EXPECT_EQ(skipped["action"], 2);
}

TEST_F(Traps, ASiteThatInsistsOnItsSessionGetsIt) {
    site.route("/", redirect("/?PHPSESSID=f00", 302));
    site.route("/?PHPSESSID=f00", page());
    crawl();
    EXPECT_THAT(site.pages(), ElementsAre("/", "/?PHPSESSID=f00"));
}

TEST_F(Traps, ARepeatingPathEndsAndIsNamed) {
    site.route("/", page({"/nest/"}));
    site.handle("*", [](const Hit&) { return page({"up/down/"}); });
    EXPECT_THAT(crawl().err, HasSubstr("a repeating path, such as " + site.url("/nest/up/")));
    EXPECT_LE(site.pages().size(), 30);
}

TEST_F(Traps, RelativeLinksThatBranchEnd) {
    const auto handler = [](const Hit&) {
        return page({"red/", "blue/", "small/", "large/", "wool/", "silk/"});
    };
    EXPECT_THAT(traps_below("/shop/", handler), Contains("facets"));
    EXPECT_LE(site.pages().size(), most_in_a_trap);
}

TEST_F(Traps, AnEmptyCalendarEndsInBothDirectionsAndStaysEnded) {
    const auto handler = [](const Hit& hit) {
        const int number = last_number(hit);
        if (hit.path.starts_with("/day")) {
            return templated(fmt::format("Nothing on day {}.", number));
        }
        Strings links = numbered("/day/", number * 30, 30);
        links.push_back(fmt::format("/when?m={}", number + 1));
        links.push_back(fmt::format("/when?m={}", number - 1));
        return templated(fmt::format("Nothing in {} {}.", number % 2 == 0 ? "June" : "May", number),
                         links);
    };
    EXPECT_THAT(traps_below("/when?m=5000", handler), Contains("near_identical"));
    EXPECT_LE(site.pages().size(), 2 * most_in_a_trap);
    site.forget_hits();
    crawl();
    EXPECT_THAT(site.pages(), IsEmpty());
    crawl({"--trap-limit", "none", "--max-pages", std::to_string(amble.rows("pages").size() + 5)});
    EXPECT_EQ(site.pages().size(), 5);
}

TEST_F(Traps, ACalendarWhoseTextVariesEndsByItsDates) {
    const auto handler = [](const Hit& hit) {
        const int next = (std::stoi(hit.path.substr(4)) * 12) + last_number(hit);
        return page({fmt::format("/on/{}-{:02}", next / 12, (next % 12) + 1)});
    };
    EXPECT_THAT(traps_below("/on/2999-01", handler), ElementsAre("calendar"));
    EXPECT_LE(site.pages().size(), most_in_a_trap);
}

TEST_F(Traps, ACalendarWhoseTextVariesEndsBackwardsToo) {
    const auto handler = [](const Hit& hit) {
        return page({month_path(month_of(hit) - 1), month_path(month_of(hit) + 1)});
    };
    EXPECT_THAT(traps_below(month_path(this_month()), handler),
                ElementsAre("calendar", "calendar"));
    EXPECT_LE(site.pages().size(), most_in_a_trap);
}

TEST_F(Traps, AnArchiveIsFetchedWholeThoughItsEmptyFutureEnds) {
    const int now = this_month();
    const auto handler = [now](const Hit& hit) {
        const int month = month_of(hit);
        return templated(month > now ? "Nothing yet." : made_up_words(hit.path, 20),
                         {month_path(std::max(month - 1, now - 200)), month_path(month + 1)});
    };
    EXPECT_THAT(traps_below(month_path(now), handler), ElementsAre("calendar"));
    EXPECT_THAT(site.pages(), Contains(month_path(now - 200)));
    EXPECT_LE(site.pages().size(), 200 + most_in_a_trap);
}

TEST_F(Traps, PagesAddressedByThreeNumbersAreNone) {
    const auto address = [](int n) {
        return fmt::format("/read?book={}&part={}&verse={}", n / 49, n / 7 % 7, n % 7);
    };
    site.route("/", page({address(0)}));
    for (int n = 0; n < 343; ++n) {
        site.route(address(n), page({address((n + 1) % 343)}));
    }
    EXPECT_THAT(summary()["traps"], IsEmpty());
    EXPECT_EQ(site.pages().size(), 344);
}

TEST_F(Traps, ShortPagesUnderABigMenuAreNone) {
    const auto handler = [](const Hit& hit) {
        return templated(made_up_words(hit.path, 6),
                         {fmt::format("/saying/{}", (last_number(hit) + 1) % 200)});
    };
    EXPECT_THAT(traps_below("/saying/0", handler), IsEmpty());
    EXPECT_EQ(site.pages().size(), 201);
}

TEST_F(Traps, NumberedRelativeLinksEnd) {
    const auto handler = [](const Hit&) { return page({"1/", "2/", "3/"}); };
    EXPECT_THAT(traps_below("/n/", handler), Contains("repeating_path"));
    EXPECT_LE(site.pages().size(), most_in_a_trap);
}

TEST_F(Traps, FacetsInSortedPathsEnd) {
    const auto handler = [](const Hit& hit) {
        Strings links;
        for (const std::string& filter : numbered("tag", 10, 16)) {
            const auto chosen = split(std::string_view(hit.path).substr(5), "/");
            std::set<std::string_view> filters(chosen.begin(), chosen.end());
            filters.insert(filter);
            links.push_back(fmt::format("/shop/{}", fmt::join(filters, "/")));
        }
        return page(links);
    };
    EXPECT_THAT(traps_below("/shop", handler), ElementsAre("facets"));
    EXPECT_LE(site.pages().size(), most_in_a_trap);
}

TEST_F(Traps, FacetsEndAndTheirGoodsAreFetched) {
    const auto handler = [](const Hit& hit) {
        Strings links = hit.path == "/shop" ? numbered("/shop?item=", 0, 150) : Strings{};
        for (const std::string name : {"colour", "size", "brand", "cloth", "sort"}) {
            if (!hit.path.contains(name) && !hit.path.contains("item")) {
                std::ranges::copy(
                    numbered(hit.path + (hit.path.contains('?') ? "&" : "?") + name + "=", 0, 5),
                    std::back_inserter(links));
            }
        }
        return page(links);
    };
    EXPECT_THAT(traps_below("/shop", handler, {"--profile", "own"}), ElementsAre("facets"));
    EXPECT_THAT(site.pages(), testing::IsSupersetOf(numbered("/shop?item=", 0, 150)));
    EXPECT_LE(site.pages().size(), 150 + most_in_a_trap);
}

TEST_F(Traps, ATreeOfNearIdenticalPagesWithMadeUpNamesEnds) {
    const auto handler = [](const Hit& hit) {
        Strings links;
        for (const std::string& seed : numbered(hit.path, 0, 12)) {
            links.push_back("/maze/" + made_up_word(seed));
        }
        return templated("You are in room " + made_up_word(hit.path) + " now.", links);
    };
    EXPECT_THAT(traps_below("/maze/in", handler), ElementsAre("near_identical"));
    EXPECT_LE(site.pages().size(), most_in_a_trap);
}

TEST_F(Traps, OnePageUnderManyUrlsEndsButNotTheRealOnesAfterIt) {
    site.route("/", page(numbered("/p/", 0, 600)));
    site.handle("*", [](const Hit& hit) {
        return last_number(hit) < 110 ? templated("Sold out.") : page();
    });
    EXPECT_THAT(summary()["traps"], IsEmpty());
    EXPECT_EQ(site.pages().size(), 601);

    Site same({{"/", page(numbered("/p/", 0, 600))}, {"*", page()}});
    const Finished other = amble.expect(0, {"crawl", same.url("/"), "--delay", "0"});
    EXPECT_THAT(other.err, HasSubstr("one page under many URLs"));
    EXPECT_LE(same.pages().size(), most_in_a_trap);
}

TEST_F(Traps, ALongRunOfTemplatedPagesWithWordsOfTheirOwnIsNone) {
    const auto handler = [](const Hit& hit) {
        return templated(made_up_words(hit.path, 20),
                         {fmt::format("/read?chapter={}", (last_number(hit) + 1) % 300)});
    };
    EXPECT_THAT(traps_below("/read?chapter=0", handler), IsEmpty());
    EXPECT_EQ(site.pages().size(), 301);
}

TEST_F(Traps, ListsThatSayNothingButLeadToRealPagesAreNone) {
    // A tree of 273 lists, the last 256 of which have an item each.
    const auto handler = [](const Hit& hit) {
        const int number = last_number(hit);
        if (hit.path.starts_with("/item")) {
            return templated(made_up_words(hit.path, 20));
        }
        return templated("", number <= 16 ? numbered("/list/", (number * 16) + 1, 16)
                                          : numbered("/item/", number, 1));
    };
    EXPECT_THAT(traps_below("/list/0", handler), IsEmpty());
    EXPECT_EQ(site.pages().size(), 1 + 273 + 256);
}

TEST_F(Traps, AListOfPagesThatDifferOnlyByNumberIsNone) {
    const auto handler = [](const Hit& hit) {
        return hit.path == "/all" ? page(numbered("/part/", 0, 200))
                                  : templated(fmt::format("Part {}", last_number(hit)), {"/all"});
    };
    EXPECT_THAT(traps_below("/all", handler), IsEmpty());
    EXPECT_EQ(site.pages().size(), 202);
}

TEST_F(Traps, ARepeatedBodyIsStoredOnceAlsoAcrossRuns) {
    fan_out(3);
    site.route("*", {"<title>Twin</title><p>The same."});
    crawl({"--max-pages", "3"});
    EXPECT_EQ(summary()["repeats"], 1);
    const auto responses = archived(amble.workspace());
    const auto revisits = archived(amble.workspace(), "revisit");
    ASSERT_EQ(revisits.size(), 2);
    const WarcRecord& original = responses.at(site.url("/0"));
    const WarcRecord& revisit = revisits.at(site.url("/2"));
    EXPECT_EQ(revisit.payload(), "");
    EXPECT_THAT(revisit.fields.at("WARC-Profile"), testing::EndsWith("/identical-payload-digest"));
    EXPECT_EQ(revisit.fields.at("WARC-Refers-To-Target-URI"), site.url("/0"));
    EXPECT_EQ(revisit.fields.at("WARC-Refers-To-Date"), original.fields.at("WARC-Date"));
    EXPECT_EQ(revisit.fields.at("WARC-Payload-Digest"), original.fields.at("WARC-Payload-Digest"));
    EXPECT_EQ(row_where(amble.rows("pages", {"--with-text"}), "url", site.url("/2"))["text"],
              "The same.");
}

class TwoNames : public Crawling {
protected:
    /// Serves 100 pages under two names. `text` is given the host and the path.
    Json crawl_both(
        const std::function<std::string(const std::string&, const std::string&)>& text) {
        site.handle("*", [=](const Hit& hit) {
            const std::string host = hit.header("Host").value();
            return templated(text(host, hit.path), hit.path == "/"
                                                       ? numbered("http://" + host + "/p", 0, 100)
                                                       : Strings{});
        });
        const auto start = [&](const char* host) {
            return fmt::format("http://{}:{}/", host, site.port());
        };
        return Json::parse(
            amble
                .expect(0, {"crawl", start("one.test"), start("two.test"), "--pages-only",
                            "--delay", "0", "--json", "--resolve", "*.test=" + site.address()})
                .out);
    }
};

TEST_F(TwoNames, AMirrorIsNotCrawledAgainThoughItsPagesNameTheirHost) {
    const Json result = crawl_both(
        [](const auto& host, const auto& path) { return made_up_words(path, 20) + host; });
    EXPECT_EQ(result["mirrors"].size(), 1);
    const Strings pages = site.pages();
    EXPECT_EQ(std::set(pages.begin(), pages.end()).size(), 101);
    EXPECT_LE(pages.size(), 101 + 40);
    site.forget_hits();
    amble.expect(0, {"crawl", "--pages-only", "--delay", "0", "--resolve",
                     "*.test=" + site.address(), "--allow-net", "127.0.0.0/8"});
    EXPECT_THAT(site.pages(), IsEmpty());
}

TEST_F(TwoNames, AMirrorMayNameItsHostInTitlesAndShowTheTime) {
    const Json result = crawl_both([](const std::string& host, const std::string& path) {
        const int moment = host.starts_with("one") ? 10 : 11;
        return fmt::format("<title>Welcome to {}</title>{} at 09:41:{} {}", host,
                           made_up_words(path, 20), moment,
                           path == "/" ? fmt::format("for visitor 52{}", moment) : "");
    });
    EXPECT_EQ(result["mirrors"].size(), 1);
    EXPECT_LE(site.pages().size(), 101 + 40);
}

TEST_F(TwoNames, NeighboursThatShareManyPagesAreBothCrawled) {
    const Json result = crawl_both([](const auto& host, const auto& path) {
        return made_up_words(path == "/" || path == "/p99" ? host + path : path, 20);
    });
    EXPECT_THAT(result["mirrors"], IsEmpty());
    EXPECT_EQ(site.pages().size(), 202);
}

}  // namespace
}  // namespace amble::test
