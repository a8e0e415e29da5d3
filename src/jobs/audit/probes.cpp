#include "jobs/audit/probes.hpp"

#include "jobs/audit/checks/results.hpp"
#include "jobs/audit/reading.hpp"

namespace amble::audit {
namespace {

CacheRequest one_try_at(Url url) {
    CacheRequest wanted{.request = {.url = std::move(url), .purpose = "probe"},
                        .need = BodyNeed::content};
    wanted.is_wanted = [] { return false; };
    return wanted;
}

}  // namespace

/// Reads the made-up URL as a page, since an app says "not found" only once its scripts have run.
class Probes::MadeUpTask final : public PageTask {
public:
    MadeUpTask(Probes& probes, std::shared_ptr<const SiteScope> scope, Reading reading)
        : PageTask({.url = reading.fetched.url}),
          probes_(probes),
          scope_(std::move(scope)),
          reading_(std::move(reading)) {}

    bool wants_rendering() const override { return true; }

    void rendered(RenderResult result) override {
        if (result) {
            reading_.take(std::move(*result));
        }
    }

    void examine(const Reply& reply) override {
        reading_.examine(reply.content(), *scope_, probes_.checks_);
    }

    void answered(Reply& /*reply*/) override {
        probes_.model_.set_made_up(std::move(reading_.examined));
        probes_.end();
    }

    void refused(const Refusal& /*refusal*/) override { probes_.end(); }

private:
    Probes& probes_;
    std::shared_ptr<const SiteScope> scope_;
    Reading reading_;
};

void Probes::ask_for_made_up(const Url& url, std::shared_ptr<const SiteScope> scope) {
    is_busy_ = true;
    CacheRequest wanted = one_try_at(url);
    wanted.done = [this, url, scope = std::move(scope)](const DownloadResult& result) {
        if (result) {
            pages_.process(
                std::make_unique<MadeUpTask>(*this, scope, Reading::of({}, url, *result)),
                result->reply);
        } else {
            end();
        }
    };
    pages_.cache().get(std::move(wanted));
}

void Probes::time_slow_pages() {
    is_busy_ = true;
    slow_ = slow_sample(model_, checks_);
    time_next();
}

void Probes::time_next() {
    if (slow_.empty()) {
        end();
        return;
    }
    const UrlId id = slow_.back();
    slow_.pop_back();
    CacheRequest wanted = one_try_at(model_.spelling(id));
    wanted.reuse = Reuse::never;
    wanted.done = [this, id](const DownloadResult& result) {
        if (result && result->reply.is_success() && result->reply.http.first_byte) {
            model_.set_time_alone(id, *result->reply.http.first_byte);
        }
        time_next();
    };
    pages_.cache().get(std::move(wanted));
}

void Probes::end() {
    is_busy_ = false;
    on_end_();
}

}  // namespace amble::audit
