#include "jobs/watch/page_update.hpp"

#include <fmt/core.h>

#include "jobs/watch/copy_columns.hpp"
#include "jobs/watch/visit_rows.hpp"

namespace amble::watch {
namespace {

/// However the two are escaped.
bool is_same_address(std::string_view a, std::string_view b) {
    return normal_href(a) == normal_href(b);
}

Trouble detour_to(std::string_view url) {
    return {ProblemKind::failing, fmt::format("it redirects for now to {}", url)};
}

}  // namespace

void PageUpdate::was_requested(Time at) {
    requested_at_ = at;
    page_.tried_visit = setting_.visit;
}

void PageUpdate::redirected(int status, const Url& target) {
    ++redirects_;
    has_temporary_redirect_ = has_temporary_redirect_ || (status != 301 && status != 308);
    if (!has_temporary_redirect_) {
        moved_to_ = is_same_address(target.href(), page_.url) ? "" : target.href();
    }
}

void PageUpdate::sent_on(const Url& target, bool is_as_before) {
    constexpr int moved_permanently = 301;
    redirected(moved_permanently, target);
    if (is_as_before) {
        page_.moved_to = moved_to_;
    }
}

/// A new temporary redirect more often leads to a login or maintenance page than to an edit.
/// It counts as the page once a second visit finds the same.
bool PageUpdate::is_new_detour(const StoredCopy& copy, const Reading& reading) const {
    const auto is_at = [&](std::string_view url) { return is_same_address(copy.url, url); };
    return has_temporary_redirect_ && reading.comparison.differs && page_.copy &&
           !is_at(page_.copy->url) && !is_at(page_.url) && !is_at(page_.detour);
}

int PageUpdate::visits_with(const StandIn& stand_in) const {
    return page_.stand_in == stand_in.likeness ? page_.stand_in_visits + 1 : 1;
}

bool PageUpdate::holds_back(const Reading& reading) const {
    const auto& stand_in = reading.comparison.stand_in;
    return stand_in && visits_with(*stand_in) < most_stand_in_visits;
}

bool PageUpdate::failed_for_now(const StandIn& stand_in) {
    page_.stand_in_visits = std::min(visits_with(stand_in), most_stand_in_visits);
    page_.stand_in = stand_in.likeness;
    if (!page_.awaits_its_page()) {
        return false;
    }
    page_.trouble = {stand_in.kind, stand_in.detail};
    save();
    return true;
}

void PageUpdate::read(StoredCopy copy, const Reading& reading) {
    const Comparison& comparison = reading.comparison;
    const bool has_stand_in_as_copy = page_.stand_in_visits == most_stand_in_visits;
    if (comparison.stand_in) {
        if (failed_for_now(*comparison.stand_in)) {
            return;
        }
    } else if (is_new_detour(copy, reading)) {
        page_.detour = copy.url;
        failed(detour_to(page_.detour));
        return;
    }
    const bool is_new_version = !page_.copy || comparison.differs || !reading.lost_copy.empty() ||
                                page_.rendering.empty() != reading.rendering.empty();
    // An outage that the first visit met was never told, so nor is its end.
    const bool is_no_news =
        has_stand_in_as_copy ? comparison.differs_only_in_references : comparison.was_an_error;
    arrive(is_no_news ? Comparison() : comparison);
    if (change_ && !comparison.stand_in && evidence_.weight() == Weight::major) {
        page_.stand_in_visits = 0;
    }
    page_.copy = std::move(copy);
    page_.title = reading.title;
    page_.rendering = reading.rendering;
    if (is_new_version) {
        add_version(*database_, setting_.visit, page_);
    }
    settle(reading.lost_copy.empty()
               ? reading.shortcoming
               : Trouble{ProblemKind::failing, "nothing to compare with: " + reading.lost_copy});
}

void PageUpdate::not_modified(const ResponseHead& head, const Reading& reading) {
    StoredCopy& copy = page_.copy.value();
    copy.freshen(head);
    note_revisit(*database_, copy, requested_at_.value());
    arrive({});
    settle(reading.shortcoming);
}

void PageUpdate::arrive(const Comparison& comparison) {
    diff_ = comparison.diff;
    evidence_ = comparison.evidence;
    if (page_.state == PageState::in_baseline) {
        page_.news_visit = setting_.visit;
    } else if (page_.state != PageState::present) {
        change_ = ChangeKind::added;
    } else if (comparison.differs) {
        change_ = page_.copy ? ChangeKind::changed : ChangeKind::added;
    }
    page_.state = PageState::present;
}

void PageUpdate::missing(int status) {
    const std::string detail = fmt::format("status {}", status);
    const bool is_linked = setting_.origin >= Origin::linked_page;
    if (page_.state == PageState::present) {
        status == 410 ? confirm_gone() : failed({ProblemKind::not_found, detail});
        return;
    }
    // A sitemap often goes out a little before its new page, so that gets one more visit.
    if (page_.state == PageState::unannounced && !is_linked && !page_.trouble && !page_.read_at) {
        failed({ProblemKind::failing, "newly listed, but not found"});
        return;
    }
    if (page_.state != PageState::unannounced || is_linked) {
        page_.state = PageState::gone;
    }
    if (page_.copy || is_linked) {
        settle(std::nullopt);
    } else if (setting_.origin == Origin::named) {
        settle(Trouble{ProblemKind::failing,
                       detail + ", and it has never been there; check the address"});
    } else {
        settle(Trouble{ProblemKind::not_found, detail + ", though the sitemap lists it"});
    }
}

void PageUpdate::confirm_gone() {
    change_ = ChangeKind::gone;
    page_.state = PageState::gone;
    page_.stand_in_visits = 0;
    settle(std::nullopt);
}

void PageUpdate::led_away(const Url& target, bool is_watched) {
    // A link that was never more than a way out of the site is no page to be watched.
    const bool is_a_way_out = setting_.origin >= Origin::linked_page && !page_.copy;
    if (is_a_way_out) {
        page_.state = PageState::gone;
        settle(std::nullopt);
    } else if (has_temporary_redirect_ && (page_.copy || !is_watched)) {
        failed(detour_to(target.href()));
    } else {
        arrive({});
        const std::string detail = fmt::format("it leads to {}; watch that", target.href());
        settle(is_watched ? std::nullopt : std::optional(Trouble{ProblemKind::redirected, detail}));
    }
}

void PageUpdate::failed(Trouble trouble) {
    // A million pages that robots.txt disallows should not be written again at each visit.
    if (requested_at_ || page_.trouble != trouble) {
        page_.trouble = std::move(trouble);
        save();
    }
}

void PageUpdate::settle(std::optional<Trouble> trouble) {
    is_settled_ = true;
    page_.trouble = std::move(trouble);
    page_.detour.clear();
    page_.stand_in_visits = page_.awaits_its_page() ? 0 : page_.stand_in_visits;
    save();
}

Dating PageUpdate::dating() const {
    if (change_ != ChangeKind::changed || !page_.listed_date || page_.was_read_on_its_day()) {
        return Dating::none;
    }
    return page_.listed_date == page_.read_date ? Dating::same_date : Dating::new_date;
}

void PageUpdate::save() {
    const bool was_ever_there = page_.read_at && (page_.copy || page_.state != PageState::gone);
    if (was_ever_there && !moved_to_.empty() && !is_same_address(moved_to_, page_.moved_to)) {
        change_ = ChangeKind::moved;
    }
    if (is_settled_ || !moved_to_.empty()) {
        page_.moved_to = moved_to_;
    }
    if (change_) {
        page_.news_visit = setting_.visit;
        evidence_.has_content_edit = evidence_.has_content_edit || change_ != ChangeKind::changed;
        add_change(*database_, setting_.visit, page_.id,
                   {page_.url, *change_, diff_, requested_at_.value(), page_.read_at, page_.title,
                    moved_to_, evidence_.weight(), setting_.site, evidence_.encode(), dating()});
    }
    if (is_settled_) {
        page_.was_looked_at_again = page_.was_read_on_its_day();
        page_.read_at = requested_at_;
        page_.read_date = page_.listed_date;
    }
    save_watched(*database_, page_);
}

}  // namespace amble::watch
