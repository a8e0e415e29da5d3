#include "jobs/watch/page_check.hpp"

#include "engine/store/good_copies.hpp"
#include "formats/html/media_type.hpp"
#include "formats/html/page.hpp"

namespace amble::watch {
namespace {

Request request_for(const WatchedPage& page, const Url& url, SiteId owner) {
    Request request{.url = url, .owner = owner};
    if (page.copy) {
        page.copy->make_conditional(request);
    }
    return request;
}

/// If `row` tells of a failure, the page as it was last read whole.
std::optional<PageRow> copy_that_outlasts(const PageRow& row, sql::Database& database) {
    const bool broke_off = row.status.value_or(0) / 100 == 2 && !row.error.empty();
    const bool has_failed = is_failure(row.status) || row.bot_check || broke_off;
    const auto old = has_failed ? find_page(database, key_of(row.url)) : std::nullopt;
    if (!old) {
        return std::nullopt;
    }
    PageRow copy = best_copy(database, *old);
    const bool is_good = copy.status.value_or(0) / 100 == 2 && copy.error.empty();
    return is_good ? std::optional(std::move(copy)) : std::nullopt;
}

Trouble trouble_in(const Reply& reply) {
    if (reply.is_bot_check) {
        return {ProblemKind::bot_check, ""};
    }
    const bool broke_off = reply.is_success() && reply.is_truncated();
    return {broke_off ? ProblemKind::cut : ProblemKind::failing, reply.outcome_text()};
}

}  // namespace

bool holds_the_page(const Reply& reply) {
    return reply.is_success() && reply.status() != 202 && reply.status() != 206 &&
           reply.error().empty() && (reply.http.cut == Cut::none || reply.http.cut == Cut::length);
}

void save_beside_good_copy(sql::Database& database, const PageRow& row) {
    const std::optional<PageRow> copy = copy_that_outlasts(row, database);
    save_page(database, row);
    if (copy) {
        save_good_copy(database, *copy);
    }
}

PageCheck::PageCheck(PageRound& round, PageUpdate update, const Url& url, SiteId site,
                     bool needs_row)
    : Task(request_for(update.page(), url, round.owner())),
      round_(round),
      context_(round.context()),
      update_(std::move(update)),
      site_(site),
      holds_reservation_(needs_row) {
    if (needs_row) {
        context_.budget.reserve(site);
    }
    if (const auto& copy = update_.page().copy) {
        archive_ = context_.engine.workspace().archives().path_of(copy->place.archive);
    }
}

void PageCheck::annotate(warc::Notes& notes) const {
    const WatchedPage& page = update_.page();
    const Source& source = round_.source();
    notes.add(warc::note::source, source.name);
    if (update_.redirects() > 0) {
        notes.add(warc::note::page, page.url);
    }
    notes.add(warc::note::state, sql::to_integer(page.state));
    if (page.listed_date) {
        notes.add(warc::note::listed_date, sql::to_integer(*page.listed_date));
    }
    if (const std::string lists = source.chosen_lists(); !lists.empty()) {
        notes.add(warc::note::lists, lists);
    }
    for (const PageFilter::Rule& rule : round_.filter().rules) {
        notes.add(warc::note::filter, rule.name + "=" + rule.value);
    }
}

void PageCheck::examine(const Reply& reply) {
    reading_ = {};
    const Body body{reply.content(), reply.content_type(), reply.is_truncated()};
    if (reply.status() && body.is_html()) {
        reading_.title = html::read_page(body.content, body.content_type, request().url).title;
    }
    if (!holds_the_page(reply)) {
        return;
    }
    const WatchedPage& page = update_.page();
    const bool may_be_unmatched = !round_.filter().elements.only.empty();
    if (!page.copy) {
        // A baseline needs no text yet, and building the tree is most of a page's cost.
        if (page.state != PageState::in_baseline || may_be_unmatched) {
            reading_.comparison = compare_with_nothing(body, round_.filter());
        }
    } else if (page.copy->payload_digest != reply.payload_digest) {
        compare_with_copy(body, *page.copy);
    } else if (may_be_unmatched) {
        reading_.comparison.is_unmatched = text_of(body, round_.filter()).is_unmatched;
    }
}

void PageCheck::compare_with_copy(const Body& body, const StoredCopy& copy) {
    const auto stored = warc::read_response(archive_, copy.place.offset, copy.place.size);
    if (!stored) {
        reading_.lost_copy = stored.error().cause;
        return;
    }
    const Body before{stored->content, stored->head.find("Content-Type").value_or(""),
                      copy.truncated};
    reading_.comparison = compare(before, body, round_.filter());
}

void PageCheck::answered(Reply& reply) {
    save_row(reply);
    if (reply.will_retry) {
        return;
    }
    update_.was_requested(reply.started_at);
    if (reply.redirect) {
        update_.redirected(reply.status().value(), *reply.redirect);
        round_.follow(std::move(update_), *reply.redirect);
    } else {
        conclude(reply);
        round_.page_done();
    }
}

void PageCheck::conclude(const Reply& reply) {
    if (reply.status() == 304 && request().stored) {
        update_.not_modified(reply.http.head);
    } else if (holds_the_page(reply)) {
        reading_.copy = StoredCopy::of(request().url, reply);
        update_.read(std::move(reading_));
    } else if ((reply.status() == 404 || reply.status() == 410) && !reply.is_bot_check) {
        update_.missing();
    } else {
        ++context_.progress.failed;
        update_.failed(trouble_in(reply));
    }
}

void PageCheck::save_row(const Reply& reply) {
    if (std::exchange(holds_reservation_, false)) {
        // Two pages may have redirected here at the same time.
        const bool has_row =
            find_page(context_.database(), key_of(request().url.href())).has_value();
        has_row ? context_.budget.release(site_) : context_.budget.spend(site_);
    }
    context_.owners[site_] = round_.owner();
    if (reply.status() == 304 && request().stored) {
        save_page(context_.database(), row_for_revisit(reply));
        return;
    }
    PageRow row = reply.page_row(request().url);
    row.title = reading_.title;
    save_beside_good_copy(context_.database(), row);
}

/// The page's state is that of the response which the 304 stands for.
PageRow PageCheck::row_for_revisit(const Reply& reply) const {
    const StoredCopy& copy = update_.page().copy.value();
    PageRow row = reply.page_row(request().url);
    row.status = 200;
    row.title = update_.page().title;
    row.truncated = copy.truncated;
    row.place = copy.place;
    const auto earlier = find_page(context_.database(), key_of(row.url));
    if (earlier && earlier->status == 200) {
        row.content_type = earlier->content_type;
    } else if (const auto stored = context_.engine.workspace().archives().read(copy.place)) {
        row.content_type = html::media_type(stored->head.find("Content-Type").value_or(""));
    }
    return row;
}

void PageCheck::refused(const Refusal& refusal) {
    if (std::exchange(holds_reservation_, false)) {
        context_.budget.release(site_);
    }
    if (refusal.kind == Refusal::Kind::disallowed) {
        update_.failed({ProblemKind::disallowed, refusal.detail});
    } else if (refusal.kind != Refusal::Kind::site_left &&
               refusal.kind != Refusal::Kind::handed_over) {
        update_.failed({ProblemKind::failing, refusal.detail});
    }
    round_.page_done();
}

}  // namespace amble::watch
