#include "jobs/crawl/tally.hpp"

#include <fmt/core.h>

namespace amble::crawl {
namespace {

/// libcurl's messages contain numbers such as timings, so failures could not be grouped by them.
std::string cause_of(const PageRow& page, const Reply& reply) {
    if (!reply.http.error) {
        return page.error.empty() ? fmt::format("status {}", page.status.value_or(0)) : page.error;
    }
    switch (reply.http.error->kind) {
        case FetchError::Kind::timeout:
            return "timed out";
        case FetchError::Kind::connect:
            return "no connection";
        case FetchError::Kind::tls:
            return "TLS failed";
        default:
            return "a broken reply";
    }
}

}  // namespace

void Tally::add(const PageRow& page, const Reply& reply, bool is_unchanged) {
    any_may_yet_succeed = any_may_yet_succeed || may_yet_succeed(page);
    if (page.withheld && (page.status == 200 || reply.is_success())) {
        ++skipped[Skip::withheld];
    } else if (is_unchanged && page.error.empty()) {
        ++unchanged;
    } else if (!page.error.empty() || (!reply.is_success() && !reply.redirect)) {
        ++failures[cause_of(page, reply)];
    } else if (reply.redirect) {
        ++redirects;
    } else if (reply.http.cut == Cut::unwanted) {
        ++not_pages;
    } else if (page.is_asset) {
        ++(page.is_linked ? documents : assets);
    } else {
        ++archived;
        repeats += reply.repeats ? 1 : 0;
        archived_size += size_of(reply.content());
        truncated += page.truncated ? 1 : 0;
    }
}

void Tally::add(const Tally& more) {
    for (const auto count :
         {&Tally::archived, &Tally::truncated, &Tally::repeats, &Tally::unchanged,
          &Tally::redirects, &Tally::not_pages, &Tally::documents, &Tally::assets}) {
        this->*count += more.*count;
    }
    archived_size += more.archived_size;
    any_may_yet_succeed = any_may_yet_succeed || more.any_may_yet_succeed;
    for (const auto& [cause, count] : more.failures) {
        failures[cause] += count;
    }
    for (const auto& [reason, count] : more.skipped) {
        skipped[reason] += count;
    }
}

std::uint64_t Tally::failed() const {
    std::uint64_t sum = 0;
    for (const auto& [cause, count] : failures) {
        sum += count;
    }
    return sum;
}

}  // namespace amble::crawl
