#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "engine/gate/policy.hpp"
#include "engine/loop/task.hpp"

namespace amble {

class Engine;

/// How the latest reading of an origin's robots.txt went.
struct RobotsReading {
    /// Nothing if there are rules to go by, which a missing file gives too.
    std::optional<Refusal> failure;
    /// Whether any request of the reading got a reply.
    bool was_answered = false;
    /// Of the last reply.
    std::optional<int> status;
    /// Where the file was archived, if there is one.
    std::optional<ArchivePlace> place;
    /// How our group was found in it.
    robots::NameMatch name_match{};

    /// It was not read, since its site has gone to another worker.
    bool was_withdrawn() const { return failure && failure->kind == Refusal::Kind::handed_over; }
};

/// Fetches robots.txt files through the gate, as RFC 9309 section 2.3 has it, and gives the gate
/// their rules.
class RobotsReader {
public:
    using Callback = std::function<void(const RobotsReading&)>;

    explicit RobotsReader(Engine& engine) : engine_(engine) {}

    /// Reads it again, unless that is under way.
    void refresh(const std::string& origin);
    /// Calls back once it has been read in this run. An origin that is only a guess gets one try
    /// to answer at all.
    void read(const std::string& origin, bool is_guess, Callback callback);
    bool is_guess(const std::string& origin) const;
    /// Null if it has not been read in this run.
    const RobotsReading* latest(const std::string& origin) const;

    /// The host's own file is still asked for, but `text` gives the rules.
    void replace(std::string host, std::string text);

private:
    class Fetch;

    struct Origin {
        std::optional<RobotsReading> latest;
        bool is_being_read = false;
        bool is_guess = false;
        std::vector<Callback> waiting;
    };

    robots::NameMatch name_match_of(const Url& url);
    void withdraw(const Url& url, const Refusal& refusal);
    void take_replacement(const Url& url);
    void report(const Refusal& failure, const Policy& policy, bool was_a_wrong_guess);
    void conclude(const Url& url, const RobotsReading& reading, robots::Rules rules,
                  std::optional<RequestId> request);

    Engine& engine_;
    StringMap<Origin> origins_;
    /// By host.
    StringMap<std::string> replacements_;
};

}  // namespace amble
