#include "engine/loop/intermediate_fetcher.hpp"

#include <fmt/core.h>

#include <utility>

namespace amble {
namespace {

constexpr Bytes largest_certificate = kibibytes(64);

}  // namespace

class IntermediateFetcher::Fetch final : public Task {
public:
    Fetch(IntermediateFetcher& owner, std::string named, SiteId for_site)
        : Task({.url = Url::parse(named).value().without_credentials(),
                .purpose = "certificate",
                .accept = std::string(accept_anything),
                .max_body = largest_certificate,
                .max_decoded = largest_certificate,
                .urgent = true,
                .anonymous = true,
                .owner = for_site,
                .follows_redirects = true}),
          owner_(owner),
          named_(std::move(named)) {}

    void answered(Reply& reply) override {
        // Another origin's robots.txt might itself be waiting for this certificate.
        reply.will_follow = reply.will_follow && reply.redirect->origin() == request().url.origin();
        if (reply.will_retry || reply.will_follow) {
            return;
        }
        if (reply.is_success() && owner_.transport_.add_intermediate(named_, reply.content())) {
            owner_.conclude(named_, owner_.engine_.loop().now());
        } else {
            fail(reply.is_success() ? "it is no certificate" : reply.outcome_text());
        }
    }

    void refused(const Refusal& refusal) override {
        if (refusal.kind == Refusal::Kind::handed_over) {
            owner_.conclude(named_, std::nullopt);
        } else {
            fail(refusal.explain("it"));
        }
    }

private:
    void fail(std::string_view why) {
        owner_.engine_.log().warn(
            fmt::format("the intermediate certificate {} could not be had: {}", named_, why));
        owner_.conclude(named_, Time::min());
    }

    IntermediateFetcher& owner_;
    std::string named_;
};

bool IntermediateFetcher::may_mend(const Flight& flight) const {
    const auto& error = flight.reply.http.error;
    const auto url = error ? Url::parse(error->issuer_url) : std::nullopt;
    // A fetch over TLS could need the very certificate that it is for (RFC 5280 section 8).
    if (!url || url->is_https()) {
        return false;
    }
    // So could an issuer's robots.txt that redirects.
    if (flight.reads_robots && flight.task->request().redirects > 0 &&
        (issuers_.contains(flight.owner()) ||
         engine_.sites().find(url->host()) == flight.owner())) {
        return false;
    }
    const auto known = certificates_.find(error->issuer_url);
    return known == certificates_.end() || !known->second.added_at ||
           flight.reply.started_at <= *known->second.added_at;
}

void IntermediateFetcher::await(const Flight& flight, std::function<void()> callback) {
    const auto [entry, is_new] = certificates_.try_emplace(flight.reply.http.error->issuer_url);
    if (entry->second.added_at) {
        callback();
        return;
    }
    entry->second.waiting.push_back(std::move(callback));
    if (is_new) {
        auto fetch = std::make_unique<Fetch>(*this, entry->first, flight.owner());
        issuers_.insert(engine_.sites().id_of(fetch->request().url.host()));
        engine_.submit(std::move(fetch));
    }
}

/// Without a time, it is fetched anew when it is next needed.
void IntermediateFetcher::conclude(const std::string& url, std::optional<Time> added_at) {
    const auto waiting = std::move(certificates_.at(url).waiting);
    if (added_at) {
        certificates_.at(url) = {.added_at = added_at};
    } else {
        certificates_.erase(url);
    }
    for (const auto& callback : waiting) {
        callback();
    }
}

}  // namespace amble
