#include "engine/page/reply_cache.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/html/media_type.hpp"

namespace amble {
namespace {

/// A page is fetched once, whatever it says.
bool is_no_store(const ResponseHead& head) {
    const auto forbids = [](std::string_view line) { return lowercase(line).contains("no-store"); };
    return std::ranges::any_of(head.find_all("Cache-Control"), forbids) &&
           !html::is_html_type(html::media_type(head.find("Content-Type").value_or("")));
}

/// Many servers mishandle HEAD. A request to slow down is meant as it is said.
bool needs_confirming(const Reply& reply) {
    return !reply.is_bot_check && reply.status() != 429 &&
           (!reply.status() || reply.status() >= 400);
}

}  // namespace

/// One request, for whoever asked first and for those that came while it was under way.
class ReplyCache::Fetch final : public Task {
public:
    Fetch(ReplyCache& cache, Request request, std::vector<CacheRequest> waiting, int earlier_tries,
          std::unique_ptr<Task> recorder)
        : Task(std::move(request)),
          cache_(cache),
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
        cache_.deliver(std::move(waiting_), last_try_ ? DownloadResult(std::move(*last_try_))
                                                      : std::unexpected(refusal));
    }

private:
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
            cache_.deliver(std::move(waiting_), std::move(download));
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
            cache_.deliver(std::move(waiting_), std::move(*download));
        } else {
            ask_plainly();
        }
    }

    /// Again, with GET and no condition.
    void ask_plainly() {
        Request plain = waiting_.front().request;
        plain.urgent = true;
        cache_.send(std::move(plain), std::move(waiting_), tries_);
    }

    ReplyCache& cache_;
    std::unique_ptr<Task> recorder_;
    std::vector<CacheRequest> waiting_;
    int tries_;
    bool was_sent_ = false;
    std::optional<Download> last_try_;
};

CacheKey ReplyCache::key_for(const CacheRequest& wanted) {
    return {hash64(wanted.request.url.href() + wanted.variant)};
}

const CacheEntry* ReplyCache::entry_for(const CacheRequest& wanted) const {
    const auto found = entries_.find(key_for(wanted));
    if (wanted.reuse == Reuse::never || found == entries_.end()) {
        return nullptr;
    }
    const CacheEntry& entry = found->second;
    const bool may_reuse = wanted.reuse == Reuse::always || !entry.is_no_store;
    return may_reuse && entry.meets(wanted.need) ? &entry : nullptr;
}

bool ReplyCache::has(const CacheRequest& wanted) {
    take_over_earlier_answer(wanted);
    return entry_for(wanted) ||
           (wanted.reuse != Reuse::never && under_way_.contains(key_for(wanted)));
}

void ReplyCache::take_over_earlier_answer(const CacheRequest& wanted) {
    const CacheKey key = key_for(wanted);
    if (earlier_runs_ && !wanted.needs_this_run && !entries_.contains(key) &&
        !under_way_.contains(key)) {
        if (std::optional<CacheEntry> earlier = earlier_runs_->find(key, wanted)) {
            entries_.emplace(key, std::move(*earlier));
        }
    }
}

void ReplyCache::get(CacheRequest wanted) {
    take_over_earlier_answer(wanted);
    const CacheEntry* entry = entry_for(wanted);
    if (auto download = entry ? recall(wanted.request.url, *entry) : std::nullopt) {
        wanted.done(std::move(*download));
        return;
    }
    if (const auto fetch = under_way_.find(key_for(wanted));
        fetch != under_way_.end() && wanted.reuse != Reuse::never) {
        fetch->second->join(std::move(wanted));
        return;
    }
    Request request = wanted.request;
    if (wanted.need == BodyNeed::status) {
        request.method = "HEAD";
    } else if (wanted.copy) {
        wanted.copy->stored.make_conditional(request);
    }
    send(std::move(request), {std::move(wanted)}, 0);
}

std::optional<Download> ReplyCache::recall(const Url& url, const CacheEntry& entry) {
    std::optional<Reply> reply = entry.place ? stored_reply(url, *entry.place, archives_) : Reply();
    if (!reply) {
        return std::nullopt;
    }
    reply->started_at = entry.fetched_at;
    reply->http.first_byte = entry.first_byte;
    reply->http.cut = entry.head_only ? Cut::unwanted : Cut::none;
    reply->http.error = entry.error ? std::optional(*entry.error) : std::nullopt;
    return Download{std::move(*reply), entry.wire_size, entry.head_only, entry.truncated};
}

void ReplyCache::send(Request request, std::vector<CacheRequest> waiting, int earlier_tries) {
    const CacheKey key = key_for(waiting.front());
    const bool is_shared = waiting.front().reuse != Reuse::never;
    auto recorder = earlier_runs_ ? earlier_runs_->recorder_for(waiting.front()) : nullptr;
    if (recorder) {
        request = recorder->request();
    }
    request.wants_tls_details = request.url.is_https() && !handshakes_.contains(request.url.host());
    auto fetch = std::make_unique<Fetch>(*this, std::move(request), std::move(waiting),
                                         earlier_tries, std::move(recorder));
    if (is_shared) {
        under_way_[key] = fetch.get();
    }
    scheduler_.submit(std::move(fetch));
}

void ReplyCache::deliver(std::vector<CacheRequest> waiting, const DownloadResult& result) {
    const CacheKey key = key_for(waiting.front());
    const BodyNeed fetched_for = waiting.front().need;
    const bool is_shared = waiting.front().reuse != Reuse::never;
    if (is_shared) {
        under_way_.erase(key);
    }
    if (is_shared && result) {
        const Reply& reply = result->reply;
        const CacheEntry& entry = entries_[key] = {
            .place = reply.place,
            .error = reply.http.error ? std::make_unique<FetchError>(*reply.http.error) : nullptr,
            .wire_size = result->wire_size,
            .first_byte = reply.http.first_byte,
            .fetched_at = reply.started_at,
            .head_only = result->head_only,
            .truncated = result->truncated,
            .is_no_store = is_no_store(reply.http.head),
            .fetched_for = fetched_for,
        };
        if (earlier_runs_) {
            earlier_runs_->keep(key, entry, reply);
        }
    }
    for (CacheRequest& wanted : waiting) {
        if (result && result->head_only && wanted.need > fetched_for) {
            get(std::move(wanted));  // It came too late to keep the body from being dropped.
        } else {
            wanted.done(result);
        }
    }
}

}  // namespace amble
