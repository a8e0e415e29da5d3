// Whose fault a failure is.

#include <algorithm>

#include "base/text.hpp"
#include "engine/loop/outage_watch.hpp"

namespace amble {
namespace {

constexpr std::size_t most_witnesses = 4;

/// RFC 2606 keeps these out of the public DNS.
bool is_reserved_name(std::string_view host) {
    return host.ends_with(".test") || host.ends_with(".example");
}

/// A reply, a refused connection and a failed handshake all come from the far side.
bool shows_a_network(const HttpResponse& http) {
    return !http.error || http.error->kind == FetchError::Kind::tls ||
           http.error->reason == FetchError::Reason::refused;
}

bool is_silence(const FetchError& error) {
    return error.kind == FetchError::Kind::timeout ||
           error.reason == FetchError::Reason::unreachable;
}

}  // namespace

void OutageWatch::note_launch(const Flight& flight) {
    sites_.resize(std::max<std::size_t>(sites_.size(), flight.site.value + 1));
    Role& role = sites_[flight.site.value].role;
    if (const std::string_view purpose = flight.task->request().purpose;
        purpose == "page" || purpose == "sitemap") {
        role = Role::own;
    } else if (role == Role::unknown && !flight.reads_robots) {
        role = Role::other;
    }
}

bool OutageWatch::is_own(const Flight& flight) const {
    const Url& url = flight.task->request().url;
    const Role role = sites_[flight.site.value].role;
    // The hosts that a rendered page needs count as named too, but have had a request by then.
    return role == Role::own || job_->is_in_scope(url) ||
           (role == Role::unknown && engine_.sites().is_named(flight.site));
}

bool OutageWatch::may_wait(const Flight& flight) const {
    return job_ && job_->waits_out_outages() && !engine_.has_left(flight.site);
}

void OutageWatch::note_answer(const Flight& flight) {
    answered_at_ = flight.reply.ended_at;
    first_silent_.reset();
    if (is_cut_off_) {
        end();
    }
    if (!flight.reply.status()) {
        return;
    }
    sites_[flight.site.value].record = Record::answers;
    const auto is_known = [&](const Witness& one) { return one.site == flight.site; };
    if (std::ranges::none_of(witnesses_, is_known) && is_own(flight)) {
        const Url& url = flight.task->request().url;
        const bool has_proxy = !engine_.settings().sites.of(url.host()).proxy.empty();
        witnesses_.push_front(
            {flight.site, url.origin(), has_proxy ? std::nullopt : flight.reply.address});
        witnesses_.resize(std::min(witnesses_.size(), most_witnesses));
    }
}

void OutageWatch::judge(const Flight& flight, std::function<void(bool)> callback) {
    if (const std::optional<bool> is_ours = verdict_on(flight)) {
        callback(*is_ours);
        return;
    }
    resolver_.check([this, site = flight.site, ended_at = flight.reply.ended_at,
                     callback = std::move(callback)](bool works) {
        const bool is_ours = !works && answered_at_ < ended_at;
        if (is_ours) {
            sites_[site.value].record = Record::doubted;
            cut_off(Outage::Cause::silence);
        }
        callback(is_ours);
    });
}

/// Nothing if it depends on whether the resolver still works.
std::optional<bool> OutageWatch::verdict_on(const Flight& flight) {
    const Reply& reply = flight.reply;
    const bool has_got_through = is_cut_off_ && flight.lost_a_connection &&
                                 reply.http.was_connected && reply.started_at > outage_->since;
    if (shows_a_network(reply.http) || has_got_through) {
        note_answer(flight);
        return false;
    }
    if (!may_wait(flight) || (reply.status() && is_failure(reply.status()))) {
        return false;
    }
    if (reply.address && waits_for_route(flight, *reply.address)) {
        last_seen_down_at_ = now();
        return true;
    }
    Record& record = sites_[flight.site.value].record;
    if (is_cut_off_ || is_last_straw(flight)) {
        record = Record::doubted;
        const bool is_the_proxy = reply.http.error->reason == FetchError::Reason::proxy;
        cut_off(is_the_proxy ? Outage::Cause::proxy : Outage::Cause::silence);
        return true;
    }
    if (reply.started_at <= last_seen_down_at_) {
        return true;
    }
    if (!is_silence(*reply.http.error) || did_others_answer(reply) || record == Record::doubted ||
        !resolver_.has_ever_worked()) {
        return false;
    }
    return std::nullopt;
}

/// In the second half of the try.
bool OutageWatch::did_others_answer(const Reply& reply) const {
    return answered_at_ > reply.started_at + ((reply.ended_at - reply.started_at) / 2);
}

/// Whether this failure, with those since the last answer, shows the run to be cut off.
bool OutageWatch::is_last_straw(const Flight& flight) {
    const Reply& reply = flight.reply;
    const Record record = sites_[flight.site.value].record;
    if (reply.http.error->reason == FetchError::Reason::proxy) {
        return !witnesses_.empty() && record != Record::doubted;
    }
    if (reply.http.was_connected || record != Record::answers || did_others_answer(reply)) {
        return false;
    }
    if (!first_silent_) {
        first_silent_ = {.site = flight.site, .address = reply.address};
    }
    return first_silent_->site != flight.site && first_silent_->address != reply.address;
}

bool OutageWatch::has_lost_every_route() const {
    const auto is_lost = [this](const Witness& one) {
        return one.address && !transport_.has_route(*one.address);
    };
    return !witnesses_.empty() && std::ranges::all_of(witnesses_, is_lost);
}

bool OutageWatch::waits_for_route(const Flight& flight, const IpAddress& address) const {
    const bool has_proxy =
        !engine_.settings().sites.of(flight.task->request().url.host()).proxy.empty();
    if (!may_wait(flight) || has_proxy || transport_.has_route(address)) {
        return false;
    }
    // Many a working network has no IPv6.
    const bool should_have_one =
        sites_[flight.site.value].record != Record::none || (witnesses_.empty() && address.is_v4());
    return (should_have_one && is_own(flight)) || has_lost_every_route();
}

bool OutageWatch::expects_a_resolver() const {
    return !engine_.settings().dns_servers.empty() || resolver_.has_ever_worked();
}

bool OutageWatch::waits_for_resolver(const Flight& flight) const {
    if (!may_wait(flight) || !resolver_.is_down()) {
        return false;
    }
    if (!is_own(flight)) {
        return is_cut_off_ || has_lost_every_route();
    }
    const bool can_do_without = is_reserved_name(flight.task->request().url.host()) ||
                                (!witnesses_.empty() && !engine_.sites().is_named(flight.site));
    return expects_a_resolver() || !can_do_without;
}

}  // namespace amble
