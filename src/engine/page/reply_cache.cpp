#include "engine/page/reply_cache.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "engine/page/cache_fetch.hpp"
#include "engine/render/settling.hpp"
#include "formats/html/media_type.hpp"

namespace amble {
namespace {

/// A file that varies by a cookie or a referrer would otherwise be fetched for every page.
constexpr int most_variants_of_a_file = 8;

CacheKey first_key_of(const CacheRequest& wanted) {
    return {hash64(wanted.request.url.href() + wanted.variant)};
}

/// The same for a script's request whenever it is made.
CacheKey timeless_key_of(const CacheRequest& wanted) {
    const Request& request = wanted.request;
    const std::string tail = request.method == "GET" ? "" : request.method + request.body;
    return {hash64(render::without_long_numbers(request.url.href() + wanted.variant + tail))};
}

/// A job that only checks a file is content with it in any form.
bool takes_any_variant(const Request& request) {
    return request.purpose != "browser" && request.accept == accept_anything;
}

/// A page is fetched once, whatever it says.
bool is_no_store(const ResponseHead& head) {
    const auto forbids = [](std::string_view line) { return lowercase(line).contains("no-store"); };
    return (std::ranges::any_of(head.find_all("Cache-Control"), forbids) ||
            head.find("Vary") == "*") &&
           !html::is_html_type(html::media_type(head.find("Content-Type").value_or("")));
}

}  // namespace

CacheKey ReplyCache::key_for(const CacheRequest& wanted) const {
    const CacheKey first = first_key_of(wanted);
    const Request& request = wanted.request;
    const auto found = variants_.find(first);
    if (found == variants_.end() || takes_any_variant(request) ||
        found->second.first.suits(request)) {
        return first;
    }
    const CacheKey own{first.value ^ found->second.first.selection_of(request)};
    const bool has_enough = request.purpose == "browser" && wanted.reuse == Reuse::always &&
                            found->second.others >= most_variants_of_a_file;
    return has_enough && !entries_.contains(own) ? first : own;
}

void ReplyCache::note_variation(CacheKey key, const CacheRequest& wanted, const Request& sent,
                                const ResponseHead& head) {
    const CacheKey first = first_key_of(wanted);
    if (key != first) {
        if (const auto found = variants_.find(first); found != variants_.end()) {
            ++found->second.others;
        }
    } else if (auto variation = Variation::of(sent, head)) {
        variants_[first].first = std::move(*variation);
    } else {
        variants_.erase(first);
    }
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
    // A store may go by the URL alone, so only the first variant is taken from it.
    if (!earlier_runs_ || wanted.needs_this_run || key != first_key_of(wanted) ||
        entries_.contains(key) || under_way_.contains(key)) {
        return;
    }
    if (std::optional<CacheEntry> earlier = earlier_runs_->find(key, wanted)) {
        entries_.emplace(key, std::move(*earlier));
        of_earlier_runs_.insert(key);
    }
}

std::optional<Download> ReplyCache::stored(const CacheRequest& wanted) {
    std::vector<CacheKey> keys;
    if (wanted.request.method == "GET") {
        take_over_earlier_answer(wanted);
        keys = {key_for(wanted), first_key_of(wanted)};
    }
    if (const auto found = stand_ins_.find(timeless_key_of(wanted)); found != stand_ins_.end()) {
        keys.push_back(found->second);
    }
    for (const CacheKey key : keys) {
        if (const auto found = entries_.find(key);
            found != entries_.end() && !found->second.head_only) {
            return recall(wanted.request.url, found->second);
        }
    }
    return std::nullopt;
}

void ReplyCache::get(CacheRequest wanted) {
    take_over_earlier_answer(wanted);
    const CacheEntry* entry = entry_for(wanted);
    const CacheKey recalled = key_for(wanted);
    auto download = entry ? recall(wanted.request.url, *entry) : std::nullopt;
    if (download && of_earlier_runs_.erase(recalled) > 0) {
        // Its request is not known any more, but a page was surely asked for as one.
        const Reply& reply = download->reply;
        note_variation(recalled, wanted, reply.is_html() ? Request() : wanted.request,
                       reply.http.head);
    }
    const CacheKey key = key_for(wanted);
    if (download && key == recalled) {
        wanted.done(std::move(*download));
        return;
    }
    if (const auto fetch = under_way_.find(key);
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
    send(key, std::move(request), {std::move(wanted)}, 0);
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

void ReplyCache::send(CacheKey key, Request request, std::vector<CacheRequest> waiting,
                      int earlier_tries) {
    const bool is_shared = waiting.front().reuse != Reuse::never;
    auto recorder = earlier_runs_ ? earlier_runs_->recorder_for(waiting.front()) : nullptr;
    if (recorder) {
        request = recorder->request();
    }
    request.wants_tls_details = request.url.is_https() && !handshakes_.contains(request.url.host());
    auto fetch = std::make_unique<Fetch>(*this, key, std::move(request), std::move(waiting),
                                         earlier_tries, std::move(recorder));
    if (is_shared) {
        under_way_[key] = fetch.get();
    }
    scheduler_.submit(std::move(fetch));
}

void ReplyCache::keep(CacheKey key, const CacheRequest& wanted, const Download& download) {
    const Reply& reply = download.reply;
    CacheEntry entry{
        .place = reply.place,
        .error = reply.http.error ? std::make_unique<FetchError>(*reply.http.error) : nullptr,
        .wire_size = download.wire_size,
        .first_byte = reply.http.first_byte,
        .fetched_at = reply.started_at,
        .head_only = download.head_only,
        .truncated = download.truncated,
        .is_no_store = is_no_store(reply.http.head),
        .fetched_for = wanted.need,
    };
    const CacheKey timeless = wanted.request.purpose == "browser" ? timeless_key_of(wanted) : key;
    if (wanted.reuse == Reuse::never) {
        if (wanted.request.method == "POST") {
            entries_.try_emplace(timeless, std::move(entry));
            stand_ins_.emplace(timeless, timeless);
        }
        return;
    }
    if (timeless != key && timeless != first_key_of(wanted)) {
        stand_ins_.emplace(timeless, key);
    }
    note_variation(key, wanted, wanted.request, reply.http.head);
    of_earlier_runs_.erase(key);
    const CacheEntry& kept = entries_[key] = std::move(entry);
    if (earlier_runs_ && key == first_key_of(wanted)) {
        earlier_runs_->keep(key, kept, reply);
    }
}

void ReplyCache::deliver(CacheKey key, std::vector<CacheRequest> waiting,
                         const DownloadResult& result) {
    const BodyNeed fetched_for = waiting.front().need;
    if (waiting.front().reuse != Reuse::never) {
        under_way_.erase(key);
    }
    if (result) {
        keep(key, waiting.front(), *result);
    }
    for (CacheRequest& wanted : waiting) {
        // It came too late to keep the body from being dropped, or would get another reply.
        const bool is_unserved =
            result && &wanted != &waiting.front() &&
            ((result->head_only && wanted.need > fetched_for) || key_for(wanted) != key);
        is_unserved ? get(std::move(wanted)) : wanted.done(result);
    }
}

}  // namespace amble
