#include "jobs/crawl/page_recorder.hpp"

#include "engine/loop/stored_copy.hpp"
#include "engine/store/good_copies.hpp"
#include "jobs/crawl/traps/mirrors.hpp"

namespace amble::crawl {
namespace {

bool has_whole_body(const Reply& reply) {
    return !reply.http.body.empty() && reply.http.cut == Cut::none && !reply.is_withheld;
}

Bodies::Traits traits_of(const Reply& reply, const PageRecorder::Choice& choice) {
    return {reply.payload_digest, reply.status().value_or(0), reply.content_type(),
            choice.is_private};
}

/// The page's last body, if another worker archived that and the reply repeats it.
std::optional<StoredBody> same_body_elsewhere(const PageRow& previous, const Reply& reply,
                                              sql::Database& database) {
    const bool is_alike = !previous.place && previous.status == reply.status();
    auto body =
        is_alike && previous.notes.body ? find_body(database, *previous.notes.body) : std::nullopt;
    return body && body->original.payload_digest == reply.payload_digest ? body : std::nullopt;
}

void take_validators(CrawlNotes& notes, const ResponseHead& head) {
    StoredCopy copy{.etag = std::move(notes.etag), .last_modified = std::move(notes.last_modified)};
    copy.freshen(head);
    notes.etag = std::move(copy.etag);
    notes.last_modified = std::move(copy.last_modified);
}

void forget_content(PageRow& page) {
    page.withheld = true;
    page.title.clear();
    page.place.reset();
    page.bytes.reset();
    page.notes = {.revisits = page.notes.revisits, .changes = page.notes.changes};
}

}  // namespace

Bytes cap_for(const Policy& policy, bool is_page) {
    return is_page ? policy.max_body : policy.max_download;
}

PageRecorder::PageRecorder(RunContext& run, std::optional<robots::Purpose> purpose)
    : run_(run), purpose_(purpose), database_(run.database()), bodies_(database_) {}

void PageRecorder::make_conditional(Request& request, const PageRow& previous) {
    const CrawlNotes& notes = previous.notes;
    const bool has_validator = !notes.etag.empty() || !notes.last_modified.empty();
    if (auto body = has_validator && notes.body ? bodies_.find(*notes.body) : std::nullopt) {
        StoredCopy{previous.url, notes.etag, notes.last_modified}.make_conditional(request);
        request.stored = std::move(body->original);
    }
}

void PageRecorder::annotate(warc::Notes& notes, robots::UsagePreferences of_site,
                            const Choice& choice) const {
    robots::UsagePreferences preferences = of_site;
    if (withhold(choice.preferences)) {
        preferences.add(choice.preferences);
    }
    notes.add_nonzero(warc::note::preferences, sql::to_integer(preferences));
    if (purpose_) {
        notes.add(warc::note::use, sql::to_integer(*purpose_));
    }
}

PageRecorder::Choice PageRecorder::choose(const Request& request, const CrawlItem& item,
                                          const Reading& reading, robots::UsagePreferences of_site,
                                          Reply& reply) {
    Choice choice{.of_site = of_site,
                  .preferences = reading.preferences,
                  .is_unchanged = reply.kind() == ReplyKind::not_modified};
    choice.preferences.add(of_site);
    if (choice.is_unchanged) {
        choice.preferences.add(item.previous->preferences);
    }
    reply.is_withheld = withhold(choice.preferences);
    choice.is_private = choice.preferences.has(robots::UsagePreference::noarchive) ||
                        run_.settings().secrets_for(request.url) != nullptr;
    // The browser is served from the record that holds the body, and redirects share only that.
    const bool may_repeat = has_whole_body(reply) && (!item.is_for_browser || reply.is_success());
    choice.earlier = may_repeat ? bodies_.find(traits_of(reply, choice)) : std::nullopt;
    if (!choice.earlier && has_whole_body(reply) && item.previous) {
        choice.earlier = same_body_elsewhere(*item.previous, reply, database_);
    }
    if (choice.earlier) {
        reply.repeats = choice.earlier->original;
    }
    return choice;
}

PageRow PageRecorder::fresh_row(const CrawlItem& item, const Answer& answer, Role role) {
    const auto& [url, reply, reading, choice, difference] = answer;
    PageRow page = reply.page_row(url);
    page.is_asset = role != Role::page;
    page.is_linked = role == Role::document;
    page.title = reading.title;
    page.depth = role == Role::embed ? item.depth() : item.frame_depth.value_or(item.depth());
    page.nofollow = reading.nofollow;
    page.notes.was_rendered = !reading.rendering.empty();
    page.notes.shortfall = reply.http.cut == Cut::unwanted ? Shortfall::dropped : reading.shortfall;
    if (page.truncated && page.error.empty()) {
        page.notes.cut_at = cap_for(run_.sites().policy(page.site), reply.is_html());
    }
    if (choice.earlier) {
        page.place = choice.earlier->place;
        page.notes.body = choice.earlier->id;
    } else if (has_whole_body(reply)) {
        page.notes.body = bodies_.add(traits_of(reply, choice), reply.request);
    }
    if (reply.kind() == ReplyKind::page && reply.address && !page.is_asset) {
        page.notes.likeness = traps::Mirrors::likeness_of(url, *reply.address, page.title);
    }
    return page;
}

PageRow PageRecorder::row_for(const CrawlItem& item, const Answer& answer, Role role) {
    const Reply& reply = answer.reply;
    PageRow page = answer.choice.is_unchanged ? *item.previous : fresh_row(item, answer, role);
    page.fetched_at = reply.started_at;
    page.preferences = answer.choice.preferences;
    // A damaged body gets no validators, since every later 304 would keep it.
    if (answer.choice.is_unchanged || (reply.is_success() && page.error.empty())) {
        take_validators(page.notes, reply.http.head);
    }
    if (const PageRow* previous = item.previous.get()) {
        // A failed request does not count as a change of the page.
        const bool are_comparable =
            !is_failure(page.status) && !is_failure(previous->status) && !reply.is_withheld;
        const bool has_changed = answer.difference.weight != Difference::Weight::none ||
                                 page.status != previous->status ||
                                 page.redirect_to != previous->redirect_to;
        page.notes.revisits = previous->notes.revisits + (are_comparable ? 1 : 0);
        page.notes.changes = previous->notes.changes + (are_comparable && has_changed ? 1 : 0);
    }
    if (reply.is_withheld) {
        forget_content(page);
    }
    return page;
}

/// If `page` tells of a failure, the earlier state that is worth keeping beside it.
std::optional<PageRow> PageRecorder::copy_that_outlasts(const PageRow& page,
                                                        const Choice& choice) const {
    const auto old = may_yet_succeed(page) ? find_page(database_, key_of(page.url)) : std::nullopt;
    if (!old) {
        return std::nullopt;
    }
    PageRow copy = best_copy(database_, *old);
    // Unlike an error page, a body that broke off is the page's own, and so are its preferences.
    const bool broke_off = !is_failure(page.status) && !page.bot_check;
    if (broke_off && (page.withheld || may_yet_succeed(copy))) {
        return std::nullopt;
    }
    copy.preferences.add(choice.of_site);
    const bool is_good = copy.status && *copy.status < 400 && !copy.bot_check && !copy.withheld;
    return is_good && !withhold(copy.preferences) ? std::optional(std::move(copy)) : std::nullopt;
}

void PageRecorder::save(PageRow& page, const CrawlItem& item, const Answer& answer) {
    const std::optional<PageRow> copy = copy_that_outlasts(page, answer.choice);
    const bool keeps_links = copy || answer.choice.is_unchanged;
    const std::string old_links =
        keeps_links ? load_links(database_, copy ? copy->id : page.id) : "";
    const std::string& links = keeps_links ? old_links : answer.reading.packed_links;
    page.id = save_page(database_, page);
    if (copy) {
        save_good_copy(database_, *copy);
    }
    if (!links.empty() && (copy || (!page.withheld && !page.unfinished))) {
        save_links(database_, page.id, links);
    }
    const std::string& rendering = answer.reading.rendering;
    if (!keeps_links && (item.is_known || !rendering.empty())) {
        save_rendering(database_, page.id, page.withheld ? std::string_view() : rendering);
    }
}

void PageRecorder::withdraw(PageRow page, robots::UsagePreferences preferences) {
    // The row keeps its latest status, which a good copy lacks.
    page = find_page(database_, page.id).value_or(page);
    page.preferences.add(preferences);
    forget_content(page);
    save_rendering(database_, save_page(database_, page), "");
}

}  // namespace amble::crawl
