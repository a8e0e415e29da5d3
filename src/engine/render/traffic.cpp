#include "engine/render/traffic.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "engine/render/messages.hpp"

namespace amble::render {

class Traffic::PendingReply final : public Reply {
public:
    PendingReply(std::weak_ptr<Traffic> traffic, std::size_t number)
        : traffic_(std::move(traffic)), number_(number) {}
    /// A reply that is dropped must not leave its page waiting.
    ~PendingReply() override { reject(RequestOutcome::refused); }

    bool is_wanted() const override { return waiting_traffic() != nullptr; }

    void start() override {
        if (const auto traffic = waiting_traffic()) {
            traffic->leave_gate(number_);
        }
    }

    void answer(const BrowserResponse& response) override {
        if (const auto traffic = waiting_traffic()) {
            traffic->answer(number_, response);
        }
    }

    void fail() override { reject(RequestOutcome::failed); }
    void refuse() override { reject(RequestOutcome::refused); }

private:
    std::shared_ptr<Traffic> waiting_traffic() const {
        auto traffic = traffic_.lock();
        if (!traffic || !traffic->pending_.contains(number_)) {
            return nullptr;
        }
        return traffic->pending_.at(number_).is_answered ? nullptr : traffic;
    }

    void reject(RequestOutcome fate) const {
        if (const auto traffic = waiting_traffic()) {
            traffic->reject(number_, fate);
        }
    }

    std::weak_ptr<Traffic> traffic_;
    std::size_t number_;
};

Traffic::Traffic(const Context& context, const Session& session, const Document& document)
    : context_(context), session_(session), page_(document.id), page_url_(document.url) {
    if (document.experiment) {
        link_.emplace(context.loop, document.experiment->latency);
    }
}

void Traffic::intercept(const Json& paused) {
    Ids ids{std::string(text_at(paused, "requestId")), std::string(text_at(paused, "networkId"))};
    auto request = read_request(paused);
    if (!request) {
        session_.call("Fetch.failRequest", rejection(ids.fetch));
        return;
    }
    const bool is_code =
        request->type == ResourceType::script || request->type == ResourceType::stylesheet;
    ids.may_block =
        is_code && !text_at(member(paused, "request"), "initialPriority").ends_with("Low");
    if (request->type != ResourceType::frame) {
        decide(std::move(*request), std::move(ids));
        return;
    }
    // A form sent with GET looks like any frame load. The event that tells them apart comes from
    // the page's process, and is sure to have arrived once that has answered a command.
    session_.call("Runtime.evaluate", {{"expression", "0"}},
                  [weak = weak_from_this(), request = std::move(*request), ids = std::move(ids),
                   frame = std::string(text_at(paused, "frameId"))](const auto&) mutable {
                      if (const auto self = weak.lock()) {
                          if (self->form_frames_.erase(frame) > 0) {
                              request.type = ResourceType::form;
                          }
                          self->decide(std::move(request), std::move(ids));
                      }
                  });
}

void Traffic::decide(BrowserRequest request, Ids ids) {
    const std::size_t number = records_.size();
    if (number > most_requests) {
        session_.call("Fetch.failRequest", rejection(ids.fetch));
        return;
    }
    const RequestPolicy& policy = context_.options.policy;
    request.page = page_;
    request.same_site = is_same_site(policy, page_url_, request.url);
    const auto blocked =
        number < most_requests ? reason_to_block(policy, request) : RequestOutcome::excessive;
    records_.push_back(
        {request.url, request.method, request.type, blocked.value_or(RequestOutcome::unfinished)});
    if (blocked) {
        session_.call("Fetch.failRequest", rejection(ids.fetch));
        return;
    }

    const WaitKind wait = polling_.classify(request);
    if (wait != WaitKind::none) {
        ++awaited_;
    }
    if (wait == WaitKind::extends_deadline) {
        at_gate_.enter(context_.loop.now());
    }
    pending_.emplace(number, PendingFetch{std::move(ids), wait});
    context_.fetch(std::move(request), std::make_shared<PendingReply>(weak_from_this(), number));
}

void Traffic::observe(const DevTools::Event& event) {
    const Json& params = event.params;
    if (event.method == "Network.requestWillBeSent") {
        const Json& request = member(params, "request");
        auto url = Url::parse(text_at(request, "url"));
        if (url && under_way_.size() < most_requests) {
            under_way_[std::string(text_at(params, "requestId"))] = {
                std::move(*url), std::string(text_at(request, "method")),
                resource_type_named(text_at(params, "type"))};
        }
    } else if (event.method == "Network.loadingFinished" ||
               event.method == "Network.loadingFailed" ||
               // A `fetch` whose body nobody reads never finishes.
               (event.method == "Network.responseReceived" && text_at(params, "type") == "Fetch")) {
        end_loading(params);
    } else if (event.method == "Network.webSocketCreated" ||
               event.method == "Network.webTransportCreated") {
        record_stream(text_at(params, "url"));
    } else if (event.method == "Page.frameRequestedNavigation" &&
               text_at(params, "reason") == "formSubmissionGet" &&
               form_frames_.size() < most_requests) {
        form_frames_.emplace(text_at(params, "frameId"));
    }
}

void Traffic::end_loading(const Json& params) {
    const std::string_view id = text_at(params, "requestId");
    if (const auto found = under_way_.find(id); found != under_way_.end()) {
        if (text_at(params, "blockedReason") == "mixed-content" &&
            records_.size() < most_requests) {
            records_.push_back(std::move(found->second));
            records_.back().fate = RequestOutcome::insecure;
        }
        under_way_.erase(found);
        last_event_ = context_.loop.now();
    }
    if (flag_at(params, "canceled")) {
        const auto fetch = std::ranges::find_if(
            pending_, [&](const auto& entry) { return entry.second.ids.network == id; });
        if (fetch != pending_.end()) {
            close(fetch->first, RequestOutcome::unfinished);
        }
    }
}

/// These are not intercepted. They fail at the dead-end proxy: see `rendering_flags`.
void Traffic::record_stream(std::string_view url) {
    auto parsed = Url::parse(url.starts_with("ws") ? "http" + std::string(url.substr(2)) : url);
    if (parsed && records_.size() < most_requests) {
        records_.push_back(
            {std::move(*parsed), "GET", ResourceType::stream, RequestOutcome::unnecessary});
    }
}

void Traffic::leave_gate(std::size_t number) {
    if (WaitKind& wait = pending_.at(number).wait; wait == WaitKind::extends_deadline) {
        wait = WaitKind::awaited;
        at_gate_.leave(context_.loop.now());
    }
}

void Traffic::answer(std::size_t number, const BrowserResponse& response) {
    if (response.status < 200 || response.status > 999) {
        reject(number, RequestOutcome::failed);
        return;
    }
    PendingFetch& fetch = pending_.at(number);
    records_[number].wire_size = response.wire_size;
    auto deliver = [this, number, status = response.status,
                    params = fulfilment(fetch.ids.fetch, response)] {
        if (pending_.contains(number)) {
            session_.call("Fetch.fulfillRequest", params);
            records_[number].status = status;
            close(number, RequestOutcome::answered);
        }
    };
    if (link_) {
        fetch.is_answered = true;
        leave_gate(number);
        link_->carry(!fetch.ids.may_block, std::move(deliver));
    } else {
        deliver();
    }
}

void Traffic::reject(std::size_t number, RequestOutcome fate) {
    session_.call("Fetch.failRequest", rejection(pending_.at(number).ids.fetch));
    close(number, fate);
}

void Traffic::close(std::size_t number, RequestOutcome fate) {
    leave_gate(number);
    if (pending_.at(number).wait != WaitKind::none) {
        --awaited_;
        last_awaited_ = context_.loop.now();
    }
    records_[number].fate = fate;
    pending_.erase(number);
}

}  // namespace amble::render
