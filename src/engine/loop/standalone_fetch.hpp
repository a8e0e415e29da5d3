#pragma once

#include <atomic>
#include <expected>
#include <optional>
#include <string>

#include "base/temp_folder.hpp"
#include "engine/loop/engine.hpp"

namespace amble {

struct Document {
    std::string content;
    /// The header's value.
    std::string content_type;
    /// Where it was found, after any redirects. Nothing for a file.
    std::optional<Url> url;
};

/// For a command that looks at a site and keeps nothing: an engine with a throw-away workspace, so
/// that its requests too pass the gate. It runs once.
class StandaloneFetch final : Job {
public:
    StandaloneFetch(const Settings& settings, Observer& observer);

    Engine& engine() { return engine_; }
    /// Runs the tasks that were given to `engine()`.
    Result<> run(const std::atomic<bool>& interrupt);

    /// Follows redirects, and fails unless it ends with a 2xx. `most` replaces the policy's caps.
    Result<Document> document(const Url& url, std::optional<Bytes> most,
                              const std::atomic<bool>& interrupt);
    /// The rules of the first start URL's origin, or why there are none to go by.
    Result<std::expected<robots::Rules, std::string>> robots_rules(
        const std::atomic<bool>& interrupt);

private:
    void refill(SiteId /*site*/) override {}
    void count(Progress& /*progress*/) const override {}
    bool waits_out_outages() const override { return false; }

    TempFolder folder_;
    std::unique_ptr<Workspace> workspace_;
    Engine engine_;
};

}  // namespace amble
