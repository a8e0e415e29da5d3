#include "engine/loop/standalone_fetch.hpp"

#include <fmt/core.h>

namespace amble {
namespace {

class DocumentTask final : public Task {
public:
    DocumentTask(Log& log, Request request, Result<Document>& result)
        : Task(std::move(request)), log_(log), result_(result) {}

    void answered(Reply& reply) override {
        const Url& url = request().url;
        if (!reply.is_success() || !reply.error().empty()) {
            result_ = cannot_do(fmt::format("{}: {}", url.href(), reply.outcome_text()));
            return;
        }
        if (reply.is_truncated()) {
            log_.warn(fmt::format("{} was cut short; see --max-body", url.href()));
        }
        result_ = Document{std::string(reply.content()), std::string(reply.content_type()), url};
    }

    void refused(const Refusal& refusal) override {
        result_ = cannot_do(refusal.explain(request().url.href()));
    }

private:
    Log& log_;
    Result<Document>& result_;
};

}  // namespace

StandaloneFetch::StandaloneFetch(const Settings& settings, Observer& observer)
    : workspace_(Workspace::open_for_job(folder_.path(), "fetch")),
      engine_(settings, *workspace_, observer) {}

Result<> StandaloneFetch::run(const std::atomic<bool>& interrupt) {
    if (engine_.run(*this, interrupt).ending != Ending::finished) {
        return std::unexpected(Error{Error::Kind::interrupted, "interrupted"});
    }
    return {};
}

Result<Document> StandaloneFetch::document(const Url& url, std::optional<Bytes> most,
                                           const std::atomic<bool>& interrupt) {
    Result<Document> result;
    engine_.submit(std::make_unique<DocumentTask>(
        engine_.log(),
        Request{.url = url, .max_body = most, .max_decoded = most, .follows_redirects = true},
        result));
    const Result<> ran = run(interrupt);
    return ran ? std::move(result) : std::unexpected(ran.error());
}

Result<std::expected<robots::Rules, std::string>> StandaloneFetch::robots_rules(
    const std::atomic<bool>& interrupt) {
    std::expected<robots::Rules, std::string> rules;
    engine_.locate(engine_.settings().starts.at(0),
                   [&](const Url& url, const RobotsReading& reading) {
                       if (reading.failure) {
                           rules = std::unexpected(reading.failure->detail);
                       } else {
                           rules = *engine_.rules_for(url);
                       }
                   });
    if (const Result<> ran = run(interrupt); !ran) {
        return std::unexpected(ran.error());
    }
    return rules;
}

}  // namespace amble
