#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "engine/render/rendering.hpp"
#include "engine/render/session.hpp"
#include "engine/render/settling.hpp"
#include "engine/render/slow_link.hpp"

namespace amble::render {

/// One page's requests, other than for its own document: it blocks each or hands it to the
/// fetcher, and keeps the record. Replies refer to it weakly, so it must be in a `shared_ptr`.
class Traffic : public std::enable_shared_from_this<Traffic> {
public:
    /// Later requests are rejected, and not recorded.
    static constexpr std::size_t most_requests = 1000;

    Traffic(const Context& context, const Session& session, const Document& document);

    /// Takes a `Fetch.requestPaused` event.
    void intercept(const Json& paused);
    /// Takes any other event of the page.
    void observe(const DevTools::Event& event);

    /// Null unless the document has an experiment.
    SlowLink* link() { return link_ ? &*link_ : nullptr; }

    /// Whether the fetcher still has a request that the page must wait for.
    bool is_awaited() const { return awaited_ > 0; }
    /// When `is_awaited()` was last true.
    Time last_awaited() const { return last_awaited_; }
    /// Whether the page has no request in flight, and none has ended after `time`.
    bool is_quiet_since(Time time) const { return under_way_.empty() && last_event_ <= time; }
    /// How long the gate has kept the page waiting.
    Duration time_at_gate() const { return at_gate_.total(context_.loop.now()); }

    std::span<const RequestRecord> records() const { return records_; }

private:
    class PendingReply;

    /// The Fetch and Network domains of the protocol each have their own id for a request.
    struct Ids {
        std::string fetch;
        std::string network;
        /// Whether the page may be unable to draw without it.
        bool may_block = false;
    };

    /// A request that the fetcher has.
    struct PendingFetch {
        Ids ids;
        WaitKind wait;
        /// Its answer is on the slow link.
        bool is_answered = false;
    };

    void decide(BrowserRequest request, Ids ids);
    void record_stream(std::string_view url);
    void end_loading(const Json& params);

    // `number` is an index into `records_`.
    void leave_gate(std::size_t number);
    void answer(std::size_t number, const BrowserResponse& response);
    void reject(std::size_t number, RequestOutcome fate);
    void close(std::size_t number, RequestOutcome fate);

    const Context& context_;
    const Session& session_;
    PageId page_;
    Url page_url_;

    std::vector<RequestRecord> records_;
    std::unordered_map<std::size_t, PendingFetch> pending_;
    /// The requests that the page has started and not yet seen finish, by network id.
    StringMap<RequestRecord> under_way_;
    /// The ids of frames into which a form was submitted.
    StringSet form_frames_;

    std::optional<SlowLink> link_;
    PollingDetector polling_;
    WaitClock at_gate_;
    int awaited_ = 0;
    Time last_awaited_;
    Time last_event_;
};

}  // namespace amble::render
