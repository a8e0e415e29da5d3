#include <gmock/gmock.h>

#include <set>

#include "engine/loop/crashes/harness.hpp"
#include "support/changing_site.hpp"

namespace amble::test {
namespace {

/// A tiny `--warc-size` begins a new archive for each reply, and that commits.
std::vector<Arguments> three_ways(const Arguments& command) {
    std::vector<Arguments> ways;
    for (const Arguments& flags : {Arguments{"--per-host", "4"},
                                   {"--per-host", "1", "--warc-size", "1"},
                                   {"--per-host", "4", "--warc-size", "3KB"}}) {
        Arguments& way = ways.emplace_back(command);
        way.insert(way.end(), flags.begin(), flags.end());
        way.insert(way.end(), {"--profile", "own", "--json"});
    }
    return ways;
}

Json pages_and_links(const Amble& amble) {
    return {{"pages", timeless(amble.rows("pages", {"--with-text"}))},
            {"links", timeless(amble.rows("links"))}};
}

class FirstCrawl : public Scenario {
public:
    std::vector<Arguments> commands() const override {
        return three_ways({"crawl", site.url("/"), "--assets"});
    }

    Json outcome(const Amble& amble, const std::vector<Finished>& runs) const override {
        const Json summary = Json::parse(runs.back().out);
        EXPECT_GE(summary["pages"], 10);
        return {pages_and_links(amble), summary["pages"], summary["queued"]};
    }

    ChangingSite site;
};

class Refresh final : public FirstCrawl {
public:
    Refresh() {
        before.expect(0, FirstCrawl::commands().front());
        site.change();
    }

    std::vector<Arguments> commands() const override {
        return three_ways({"crawl", site.url("/"), "--assets", "--refresh"});
    }
};

/// Of a lost database.
class Repair final : public FirstCrawl {
public:
    Repair() {
        before.expect(0, FirstCrawl::commands().front());
        before.write(before.workspace() / "amble.sqlite", "no longer a database");
    }

    std::vector<Arguments> commands() const override { return {{"fsck", "--repair"}}; }

    Json outcome(const Amble& amble, const std::vector<Finished>& /*runs*/) const override {
        EXPECT_EQ(amble.shell("cat work.amble/before-repair-*/amble.sqlite").out,
                  "no longer a database");
        return pages_and_links(amble);
    }
};

class FirstVisit : public Scenario {
public:
    std::vector<Arguments> commands() const override {
        return three_ways({"watch", site.url("/"), "--webhook", hook.url("/hook")});
    }

    void begin_round() override { hook.forget_hits(); }

    Json outcome(const Amble& amble, const std::vector<Finished>& runs) const override {
        const std::string page = read_file(amble.workspace() / "changes.html").value();
        return {{"pages", timeless(amble.rows("pages", {"--with-text"}))},
                {"changes", timeless(amble.rows("changes", {"--all"}))},
                {"shown", shown_in(runs)},
                {"told", told()},
                {"reported", page.contains("now reads otherwise")}};
    }

    ChangingSite site;
    Site hook{{{"/hook", plain("thanks")}}};

private:
    /// A digest may be shown again, whole and under the same number.
    static std::set<Json> shown_in(const std::vector<Finished>& runs) {
        std::set<Json> digests;
        for (const Finished& run : runs) {
            const Json digest = Json::parse(run.out, nullptr, false);
            if (digest.is_object() && (digest["baseline"] == true || !digest["changes"].empty())) {
                digests.insert(Json::array(
                    {digest["visit"], digest["counts"], timeless(digest["changes"].get<Rows>())}));
            }
        }
        return digests;
    }

    /// A message may be sent again, with the same id, if the answer to it was never recorded.
    Json told() const {
        std::set<std::pair<std::string, std::string>> messages;
        for (const Hit& hit : hook.hits()) {
            messages.emplace(hit.header("webhook-id").value(), hit.body);
        }
        Rows changes;
        for (const auto& [id, body] : messages) {
            std::ranges::copy(Json::parse(body)["changes"].get<Rows>(),
                              std::back_inserter(changes));
        }
        return {messages.size(), timeless(changes)};
    }
};

class SecondVisit final : public FirstVisit {
public:
    SecondVisit() {
        before.expect(0, FirstVisit::commands().front());
        site.change();
    }

    Json outcome(const Amble& amble, const std::vector<Finished>& runs) const override {
        Json outcome = FirstVisit::outcome(amble, runs);
        EXPECT_THAT(column(outcome["changes"].get<Rows>(), "kind"),
                    testing::UnorderedElementsAre("added", "changed", "gone", "moved", "removed"));
        EXPECT_EQ(outcome["told"], Json::array({1, outcome["changes"]}));
        EXPECT_EQ(outcome["shown"].size(), 1);
        return outcome;
    }
};

/// This finding depends on how busy the machine is.
constexpr const char* untimed = "--check=response-slow=off";

class RenderedAudit : public Scenario {
public:
    std::vector<Arguments> commands() const override {
        return {{"audit", site.url("/"), untimed, "--warc-size", "1"}};
    }

    Json outcome(const Amble& amble, const std::vector<Finished>& /*runs*/) const override {
        EXPECT_THAT(read_file(amble.workspace() / "report.html").value(),
                    testing::HasSubstr("</html>"));
        Rows findings = amble.rows("findings");
        EXPECT_GT(findings.size(), 10);
        // If the disturbed audit had ended, the next is one more, to which nothing is new.
        for (Json& finding : findings) {
            finding.erase("state");
        }
        return {pages_and_links(amble), timeless(findings)};
    }

    ChangingSite site;
};

class SecondAudit final : public RenderedAudit {
public:
    SecondAudit() {
        before.expect(0, SecondAudit::commands().front());
        site.change();
    }

    std::vector<Arguments> commands() const override {
        return three_ways({"audit", site.url("/"), untimed, "--no-render"});
    }
};

template <class Job>
class Crashes : public testing::Test {
protected:
    /// The three jobs get all the rounds, and their variants half.
    static int rounds() {
        const bool is_main = std::is_same_v<Job, FirstCrawl> || std::is_same_v<Job, SecondVisit> ||
                             std::is_same_v<Job, SecondAudit>;
        return is_main ? crash_rounds() : crash_rounds() / 2;
    }

    Job job;
};

using Jobs = testing::Types<FirstCrawl, Refresh, FirstVisit, SecondVisit, SecondAudit, Repair>;

struct JobNames {
    template <class Job>
    static std::string GetName(int index) {  // NOLINT(readability-identifier-naming): gtest's.
        constexpr std::array names{"crawl", "refresh", "baseline", "watch", "audit", "repair"};
        return names.at(static_cast<std::size_t>(index));
    }
};

TYPED_TEST_SUITE(Crashes, Jobs, JobNames);

TYPED_TEST(Crashes, AKillChangesNothing) {
    expect_to_survive_kills(this->job, this->rounds());
}

TYPED_TEST(Crashes, AFailedWriteIsToldAndChangesNothing) {
    expect_to_survive_failed_writes(this->job, this->rounds());
}

TEST(CrashesWithABrowser, ChangeNothing) {
    const int rounds = crash_rounds() / 40;
    if (rounds == 0) {
        GTEST_SKIP() << "a round takes seconds, so only `./dev crashes` runs these";
    }
    RenderedAudit audit;
    expect_to_survive_kills(audit, rounds);
    expect_to_survive_failed_writes(audit, rounds);
}

}  // namespace
}  // namespace amble::test
