#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include "engine/page/reply_cache.hpp"

namespace amble {

/// One request, for whoever asked first and for those that came while it was under way.
class ReplyCache::Fetch final : public Task {
public:
    Fetch(ReplyCache& cache, CacheKey key, Request request, std::vector<CacheRequest> waiting,
          int earlier_tries, std::unique_ptr<Task> recorder)
        : Task(std::move(request)),
          cache_(cache),
          key_(key),
          recorder_(std::move(recorder)),
          waiting_(std::move(waiting)),
          tries_(earlier_tries) {}

    void join(CacheRequest wanted) {
        if (was_sent_ && wanted.sent) {
            wanted.sent();
        }
        waiting_.push_back(std::move(wanted));
    }

    void sent() override {
        was_sent_ = true;
        for (const CacheRequest& wanted : waiting_) {
            if (wanted.sent) {
                wanted.sent();
            }
        }
    }

    void annotate(warc::Notes& notes) const override {
        for (const CacheRequest& wanted : waiting_) {
            if (wanted.annotate) {
                wanted.annotate(notes);
            }
        }
        if (recorder_) {
            recorder_->annotate(notes);
        }
    }

    void examine(const Reply& reply) override {
        if (recorder_) {
            recorder_->examine(reply);
        }
    }

    void before_archiving(Reply& reply) override {
        if (recorder_) {
            recorder_->before_archiving(reply);
        }
    }

    bool wants_body(const ResponseHead& head) const override {
        const BodyNeed need = std::ranges::max_element(waiting_, {}, &CacheRequest::need)->need;
        // The body of a refusal may show it to be a bot check.
        return head.status() >= 300 || need == BodyNeed::whole ||
               (need == BodyNeed::content && !is_large_download(head));
    }

    void answered(Reply& reply) override {
        ++tries_;
        if (reply.http.tls) {
            cache_.handshakes_.emplace(request().url.host(), *reply.http.tls);
        }
        if (request().method == "HEAD" && waiting_.front().need == BodyNeed::status &&
            needs_confirming(reply)) {
            reply.will_retry = false;
            ask_plainly();
        } else if (reply.kind() == ReplyKind::not_modified) {
            deliver_copy(reply);
        } else {
            take(reply);
        }
    }

    void refused(const Refusal& refusal) override {
        if (recorder_) {
            recorder_->refused(refusal);
        }
        // What the site last said tells more than that it was left.
        cache_.deliver(
            key_, std::move(waiting_),
            last_try_ ? DownloadResult(std::move(*last_try_)) : std::unexpected(refusal));
    }

private:
    /// Many servers mishandle HEAD. A request to slow down is meant as it is said.
    static bool needs_confirming(const Reply& reply) {
        return !reply.is_bot_check && reply.status() != 429 &&
               (!reply.status() || reply.status() >= 400);
    }

    void take(Reply& reply) {
        reply.will_retry = reply.will_retry && deserves_another_try(reply.site);
        const bool will_retry = reply.will_retry;
        if (recorder_) {
            recorder_->answered(reply);
        }
        Download download = download_of(request().url, std::move(reply));
        download.head_only = download.head_only || request().method == "HEAD";
        if (will_retry) {
            last_try_ = std::move(download);
        } else {
            cache_.deliver(key_, std::move(waiting_), std::move(download));
        }
    }

    bool deserves_another_try(SiteId site) const {
        const Policy& policy = cache_.scheduler_.pace(site).policy();
        const bool is_safe = request().method == "GET" || request().method == "HEAD";
        return is_safe && tries_ < policy.back_off.tries &&
               std::ranges::any_of(
                   waiting_,
                   [](const CacheRequest& wanted) {
                       return !wanted.is_wanted || wanted.is_wanted();
                   });
    }

    void deliver_copy(const Reply& reply) {
        Archives& archives = cache_.archives_;
        if (auto download = unchanged(request().url, reply, *waiting_.front().copy, archives)) {
            cache_.deliver(key_, std::move(waiting_), std::move(*download));
        } else {
            ask_plainly();
        }
    }

    /// Again, with GET and no condition.
    void ask_plainly() {
        Request plain = waiting_.front().request;
        plain.urgent = true;
        cache_.send(key_, std::move(plain), std::move(waiting_), tries_);
    }

    ReplyCache& cache_;
    CacheKey key_;
    std::unique_ptr<Task> recorder_;
    std::vector<CacheRequest> waiting_;
    int tries_;
    bool was_sent_ = false;
    std::optional<Download> last_try_;
};

}  // namespace amble
