#include "engine/loop/crashes/harness.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>
#include <random>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "support/warc.hpp"

namespace amble::test {
namespace {

namespace fs = std::filesystem;

constexpr int rounds_in_short = 6;
/// So often, the run that should mend things is killed too.
constexpr int second_blow_every = 5;

struct Moment {
    Arguments command;
    std::uint64_t at = 0;
};

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
    const char* value = secure_getenv(name);
    return value != nullptr ? parse_unsigned(value).value() : otherwise;
}

/// The rest of the line that begins so, or nothing.
std::string line_after(const std::string& text, std::string_view opening) {
    const std::size_t at = text.find(opening);
    std::string_view rest = at == std::string::npos ? "" : &text[at + opening.size()];
    return std::string(take_line(rest));
}

class Round {
public:
    explicit Round(Scenario& scenario) : scenario_(scenario) {
        if (const Path before = scenario.before.workspace(); exists(before)) {
            fs::copy(before, amble_.workspace(), fs::copy_options::recursive);
        }
        scenario.begin_round();
    }

    /// No `fault` only counts the moments.
    const Finished& run(const Arguments& command, std::string_view fault, std::uint64_t at) {
        std::string line = fmt::format(
            "ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD={0} FAULT={1} FAULT_AT={2} "
            "FAULT_FOLDER={3} exec \"$AMBLE\"",
            for_shell(FAULT_SHIM), fault, at, for_shell(workspace()));
        for (const std::string& word : command) {
            line += " " + for_shell(word);
        }
        return runs_.emplace_back(amble_.shell(line + " --dir " + for_shell(workspace())));
    }

    /// Runs the command to its end, and gives what came of the round.
    Json finish(const Arguments& command) {
        runs_.push_back(amble_.expect(0, command));
        return outcome();
    }

    Json outcome() const {
        for (const Path& archive : warc_files(amble_.workspace())) {
            EXPECT_NO_THROW(parse_warc(read_file(archive).value())) << archive;
        }
        for (const auto& file : fs::recursive_directory_iterator(amble_.workspace())) {
            EXPECT_NE(file.path().extension(), ".new") << "a draft is left: " << file.path();
        }
        const Json check = Json::parse(amble_.run({"fsck", "--json"}).out);
        EXPECT_EQ(check["problems"], Json::array());
        EXPECT_EQ(check["remarks"], Json::array());
        return scenario_.outcome(amble_, runs_);
    }

private:
    /// As the kernel names it.
    std::string workspace() const { return fs::weakly_canonical(amble_.workspace()); }

    Scenario& scenario_;
    Amble amble_;
    std::vector<Finished> runs_;
};

/// Every moment of each of the scenario's commands. Sets what they all must end with.
std::vector<Moment> rehearse(Scenario& scenario, Json& expected) {
    std::vector<Moment> moments;
    for (const Arguments& command : scenario.commands()) {
        Round round(scenario);
        const Finished& run = round.run(command, "", 0);
        EXPECT_EQ(run.status, 0) << run.err;
        const std::uint64_t count = parse_unsigned(line_after(run.err, "moments: ")).value();
        for (std::uint64_t at = 1; at <= count; ++at) {
            moments.push_back({command, at});
        }
        const Json outcome = round.outcome();
        expected = expected.is_null() ? outcome : expected;
        EXPECT_EQ(outcome, expected) << "undisturbed runs differ";
    }
    return moments;
}

/// SQLite does without these: a checkpoint can wait, and so can tidying up. Nothing else may fail
/// unnoticed.
bool may_go_unnoticed(const std::string& call) {
    const bool is_of_the_log = call.ends_with("-wal") && !call.starts_with("unlink");
    return !is_of_the_log && (call.contains("amble.sqlite") || call.ends_with(".amble"));
}

void expect_fitting_end(const Finished& run, std::string_view fault, const std::string& call) {
    if (fault != "full" && fault != "eio") {
        EXPECT_EQ(run.status, -SIGKILL) << run.err;
    } else if (run.status != 0 || !may_go_unnoticed(call)) {
        EXPECT_EQ(run.status, 3) << run.err;
        const std::string error = line_after("\n" + run.err, "\namble: ");
        EXPECT_THAT(error, testing::HasSubstr("work.amble")) << run.err;
        EXPECT_THAT(error, testing::HasSubstr(fault == "full" ? "the disk is full"
                                                              : "the disk reports a fault"));
    }
}

void disturb(Scenario& scenario, int rounds, const std::vector<std::string_view>& faults) {
    Json expected;
    std::vector<Moment> moments = rehearse(scenario, expected);
    std::mt19937_64 random(setting("AMBLE_CRASH_SEED", 1) + faults.size());
    std::ranges::shuffle(moments, random);
    int struck = 0;
    // A run's count of moments varies a little, so one of the last may never come.
    for (std::size_t i = 0; struck < rounds && !testing::Test::HasFailure(); ++i) {
        ASSERT_LT(i, static_cast<std::size_t>(rounds) * 3) << "too few of the faults struck";
        const auto& [command, at] = moments[i % moments.size()];
        const std::string_view fault = faults[(i + (i / moments.size())) % faults.size()];
        Round round(scenario);
        const Finished run = round.run(command, fault, at);
        const std::string call = line_after(run.err, "fault: ");
        if (call.empty()) {
            continue;
        }
        SCOPED_TRACE(
            fmt::format("{} at moment {} ({}) of: {}", fault, at, call, fmt::join(command, " ")));
        expect_fitting_end(run, fault, call);
        if (++struck % second_blow_every == 0) {
            round.run(command, "kill", 1 + (random() % 40));
        }
        EXPECT_EQ(round.finish(command), expected);
    }
    fmt::print("{} rounds, drawn from {} moments\n", struck, moments.size());
}

}  // namespace

int crash_rounds() {
    return static_cast<int>(setting("AMBLE_CRASH_ROUNDS", rounds_in_short));
}

void expect_to_survive_kills(Scenario& scenario, int rounds) {
    disturb(scenario, rounds, {"kill", "power"});
}

void expect_to_survive_failed_writes(Scenario& scenario, int rounds) {
    disturb(scenario, rounds, {"full", "eio", "torn"});
}

Json timeless(Rows rows) {
    for (Json& row : rows) {
        for (const char* field :
             {"fetched_at", "text_fetched_at", "detected_at", "previous_at", "response_ms"}) {
            row.erase(field);
        }
    }
    std::ranges::sort(rows, {}, [](const Json& row) { return row.dump(); });
    return rows;
}

}  // namespace amble::test
