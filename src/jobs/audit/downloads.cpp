#include "jobs/audit/downloads.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "formats/html/media_type.hpp"

namespace amble::audit {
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

/// One request, for the order that caused it and those that came while it was under way.
class Downloads::Fetch final : public Task {
public:
    Fetch(Downloads& downloads, Request request, std::vector<Order> orders, int earlier_tries)
        : Task(std::move(request)),
          downloads_(downloads),
          orders_(std::move(orders)),
          tries_(earlier_tries) {}

    void join(Order order) {
        if (was_sent_ && order.sent) {
            order.sent();
        }
        orders_.push_back(std::move(order));
    }

    void sent() override {
        was_sent_ = true;
        for (const Order& order : orders_) {
            if (order.sent) {
                order.sent();
            }
        }
    }

    void annotate(warc::Notes& notes) const override {
        for (const Order& order : orders_) {
            if (order.page_depth) {
                notes.add(warc::note::depth, *order.page_depth);
            }
        }
    }

    bool wants_body(const ResponseHead& head) const override {
        const Need need = std::ranges::max_element(orders_, {}, &Order::need)->need;
        // The body of a refusal may show it to be a bot check.
        return head.status() >= 300 || need == Need::whole ||
               (need == Need::content && !is_large_download(head));
    }

    void answered(Reply& reply) override {
        ++tries_;
        if (reply.http.tls) {
            downloads_.handshakes_.emplace(request().url.host(), *reply.http.tls);
        }
        if (request().method == "HEAD" && orders_.front().need == Need::status &&
            needs_confirming(reply)) {
            reply.will_retry = false;
            ask_plainly();
        } else if (reply.status() == 304 && request().stored) {
            deliver_copy(reply);
        } else {
            take(reply);
        }
    }

    void refused(const Refusal& refusal) override {
        // What the site last said tells more than that it was left.
        downloads_.deliver(std::move(orders_),
                           last_try_ ? Delivery(std::move(*last_try_)) : std::unexpected(refusal));
    }

private:
    void take(Reply& reply) {
        reply.will_retry = reply.will_retry && deserves_another_try(reply.site);
        const bool will_retry = reply.will_retry;
        Download download = download_of(request().url, std::move(reply));
        download.fetched.head_only = download.fetched.head_only || request().method == "HEAD";
        download.fetched.validator_ignored = request().stored.has_value();
        if (will_retry) {
            last_try_ = std::move(download);
        } else {
            downloads_.deliver(std::move(orders_), std::move(download));
        }
    }

    bool deserves_another_try(SiteId site) const {
        const Policy& policy = downloads_.engine_.pace(site).policy();
        const bool is_safe = request().method == "GET" || request().method == "HEAD";
        return is_safe && tries_ < policy.back_off.tries &&
               std::ranges::any_of(
                   orders_,
                   [](const Order& order) { return !order.is_wanted || order.is_wanted(); });
    }

    void deliver_copy(const Reply& reply) {
        Archives& archives = downloads_.engine_.workspace().archives();
        if (auto download = unchanged(request().url, reply, *orders_.front().copy, archives)) {
            downloads_.deliver(std::move(orders_), std::move(*download));
        } else {
            ask_plainly();
        }
    }

    /// Again, with GET and no condition.
    void ask_plainly() {
        Request plain = orders_.front().request;
        plain.urgent = true;
        downloads_.send(std::move(plain), std::move(orders_), tries_);
    }

    Downloads& downloads_;
    std::vector<Order> orders_;
    int tries_;
    bool was_sent_ = false;
    std::optional<Download> last_try_;
};

Downloads::Key Downloads::key_for(const Order& order) {
    return {hash64(order.request.url.href() + order.variant)};
}

const Receipt* Downloads::receipt_for(const Order& order) const {
    const auto found = receipts_.find(key_for(order));
    if (order.reuse == Reuse::never || found == receipts_.end()) {
        return nullptr;
    }
    const Receipt& receipt = found->second;
    const bool may_reuse = order.reuse == Reuse::always || !receipt.is_no_store;
    return may_reuse && receipt.meets(order.need) ? &receipt : nullptr;
}

bool Downloads::has(const Order& order) const {
    return receipt_for(order) ||
           (order.reuse != Reuse::never && under_way_.contains(key_for(order)));
}

void Downloads::take_over_earlier_answer(const Order& order) {
    const Key key = key_for(order);
    if (!order.needs_this_run && !receipts_.contains(key) && !under_way_.contains(key)) {
        if (std::optional<Receipt> earlier = resumption_.find(key)) {
            receipts_.emplace(key, std::move(*earlier));
        }
    }
}

void Downloads::get(Order order) {
    take_over_earlier_answer(order);
    const Receipt* receipt = receipt_for(order);
    if (auto download = receipt ? recall(order.request.url, *receipt) : std::nullopt) {
        order.done(std::move(*download));
        return;
    }
    if (const auto fetch = under_way_.find(key_for(order));
        fetch != under_way_.end() && order.reuse != Reuse::never) {
        fetch->second->join(std::move(order));
        return;
    }
    Request request = order.request;
    if (order.need == Need::status) {
        request.method = "HEAD";
    } else if (order.copy) {
        order.copy->stored.make_conditional(request);
    }
    send(std::move(request), {std::move(order)}, 0);
}

std::optional<Download> Downloads::recall(const Url& url, const Receipt& receipt) {
    Download download{
        .fetched = {.url = url,
                    .wire_size = receipt.wire_size,
                    .head_only = receipt.head_only,
                    .truncated = receipt.truncated,
                    .error = receipt.error ? std::optional(*receipt.error) : std::nullopt,
                    .bot_check = std::string(receipt.is_bot_check ? bot_check_sign : ""),
                    .first_byte = receipt.first_byte,
                    .fetched_at = receipt.fetched_at},
        .place = receipt.place,
    };
    if (receipt.place) {
        auto stored = engine_.workspace().archives().read(*receipt.place);
        if (!stored) {
            return std::nullopt;
        }
        download.fetched.head = std::move(stored->head);
        download.fetched.body = std::move(stored->content);
    }
    return download;
}

void Downloads::send(Request request, std::vector<Order> orders, int earlier_tries) {
    const Key key = key_for(orders.front());
    const bool is_shared = orders.front().reuse != Reuse::never;
    request.wants_tls_details = request.url.is_https() && !handshakes_.contains(request.url.host());
    auto fetch =
        std::make_unique<Fetch>(*this, std::move(request), std::move(orders), earlier_tries);
    if (is_shared) {
        under_way_[key] = fetch.get();
    }
    engine_.submit(std::move(fetch));
}

void Downloads::deliver(std::vector<Order> orders, const Delivery& delivery) {
    const Key key = key_for(orders.front());
    const Need fetched_for = orders.front().need;
    const bool is_shared = orders.front().reuse != Reuse::never;
    if (is_shared) {
        under_way_.erase(key);
    }
    if (is_shared && delivery) {
        const Fetched& fetched = delivery->fetched;
        receipts_[key] = {
            .place = delivery->place,
            .error = fetched.error ? std::make_unique<FetchError>(*fetched.error) : nullptr,
            .wire_size = fetched.wire_size,
            .first_byte = fetched.first_byte,
            .fetched_at = fetched.fetched_at,
            .head_only = fetched.head_only,
            .truncated = fetched.truncated,
            .is_bot_check = !fetched.bot_check.empty(),
            .is_no_store = is_no_store(fetched.head),
            .fetched_for = fetched_for,
        };
        resumption_.keep(key, receipts_[key], fetched.head.status());
    }
    for (Order& order : orders) {
        if (delivery && delivery->fetched.head_only && order.need > fetched_for) {
            get(std::move(order));  // It came too late to keep the body from being dropped.
        } else {
            order.done(delivery);
        }
    }
}

}  // namespace amble::audit
