#include "jobs/watch/page_update.hpp"

#include <fmt/core.h>

#include "jobs/watch/copy_columns.hpp"
#include "jobs/watch/visit_rows.hpp"

namespace amble::watch {
namespace {

std::optional<Trouble> shortcoming_of(const StoredCopy& copy, bool is_unmatched) {
    if (copy.truncated) {
        return Trouble{ProblemKind::cut, "only the start is compared; raise --max-body"};
    }
    if (is_unmatched) {
        return Trouble{ProblemKind::unmatched, ""};
    }
    return std::nullopt;
}

Trouble detour_to(std::string_view url) {
    return {ProblemKind::failing, fmt::format("it redirects for now to {}", url)};
}

}  // namespace

void PageUpdate::was_requested(Time at) {
    requested_at_ = at;
    page_.tried_visit = visit_;
}

void PageUpdate::redirected(int status, const Url& target) {
    ++redirects_;
    has_temporary_redirect_ = has_temporary_redirect_ || (status != 301 && status != 308);
    if (!has_temporary_redirect_) {
        moved_to_ = target.href() == page_.url ? "" : target.href();
    }
}

/// A new temporary redirect more often leads to a login or maintenance page than to an edit.
/// It counts as the page once a second visit finds the same.
bool PageUpdate::is_new_detour(const Reading& reading) const {
    const std::string& found_at = reading.copy.url;
    return has_temporary_redirect_ && reading.comparison.differs && page_.copy &&
           found_at != page_.copy->url && found_at != page_.url && found_at != page_.detour;
}

void PageUpdate::read(Reading reading) {
    if (reading.comparison.became_an_error) {
        failed({ProblemKind::failing, "an error page or an empty one, with status 200"});
        return;
    }
    if (is_new_detour(reading)) {
        page_.detour = reading.copy.url;
        failed(detour_to(page_.detour));
        return;
    }
    const bool is_new_version =
        !page_.copy || reading.comparison.differs || !reading.lost_copy.empty();
    arrive(reading.comparison.was_an_error ? Comparison() : reading.comparison);
    page_.copy = std::move(reading.copy);
    page_.title = std::move(reading.title);
    if (is_new_version) {
        add_version(*database_, visit_, page_);
    }
    settle(reading.lost_copy.empty()
               ? shortcoming_of(*page_.copy, reading.comparison.is_unmatched)
               : Trouble{ProblemKind::failing, "nothing to compare with: " + reading.lost_copy});
}

void PageUpdate::not_modified(const ResponseHead& head) {
    StoredCopy& copy = page_.copy.value();
    copy.freshen(head);
    note_revisit(*database_, copy, requested_at_.value());
    arrive({});
    settle(shortcoming_of(copy, page_.trouble && page_.trouble->kind == ProblemKind::unmatched));
}

void PageUpdate::arrive(const Comparison& comparison) {
    diff_ = comparison.diff;
    if (page_.state == PageState::in_baseline) {
        page_.news_visit = visit_;
    } else if (page_.state != PageState::present) {
        change_ = ChangeKind::added;
    } else if (comparison.differs) {
        change_ = page_.copy ? ChangeKind::changed : ChangeKind::added;
    }
    page_.state = PageState::present;
}

void PageUpdate::missing() {
    // A sitemap often goes out a little before its new page, so that gets one more visit.
    if (page_.state == PageState::unannounced && !page_.trouble && !page_.read_at) {
        failed({ProblemKind::failing, "newly listed, but not found"});
        return;
    }
    if (page_.state == PageState::present) {
        change_ = ChangeKind::gone;
    }
    if (page_.state != PageState::unannounced) {
        page_.state = PageState::gone;
    }
    settle(std::nullopt);
}

void PageUpdate::led_away(const Url& target, bool is_watched) {
    if (has_temporary_redirect_ && (page_.copy || !is_watched)) {
        failed(detour_to(target.href()));
        return;
    }
    arrive({});
    settle(std::nullopt);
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
    save();
}

void PageUpdate::save() {
    if (page_.read_at && !moved_to_.empty() && moved_to_ != page_.moved_to) {
        change_ = ChangeKind::moved;
    }
    if (is_settled_ || !moved_to_.empty()) {
        page_.moved_to = moved_to_;
    }
    if (change_) {
        page_.news_visit = visit_;
        add_change(*database_, visit_, page_.id,
                   {page_.url, *change_, diff_, requested_at_.value(), page_.read_at, page_.title,
                    moved_to_});
    }
    if (is_settled_) {
        page_.read_at = requested_at_;
        page_.read_date = page_.listed_date;
    }
    save_watched(*database_, page_);
}

}  // namespace amble::watch
