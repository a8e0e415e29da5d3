#include "jobs/watch/page_recorder.hpp"

#include "engine/store/good_copies.hpp"
#include "formats/html/media_type.hpp"
#include "formats/html/page.hpp"

namespace amble::watch {
namespace {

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

PageRecorder::PageRecorder(Workspace& workspace, const PageFilter& filter, VisitId visit,
                           WatchedPage page)
    : workspace_(&workspace),
      filter_(&filter),
      update_(workspace.database(), visit, std::move(page)) {
    if (const auto& copy = update_.page().copy) {
        archive_ = workspace.archives().path_of(copy->place.archive);
    }
}

void PageRecorder::read(const Url& url, const Reply& reply) {
    reading_ = {};
    const Body body{reply.content(), reply.content_type(), reply.is_truncated()};
    if (reply.status() && reply.is_html()) {
        reading_.title = html::read_page(body.content, body.content_type, url).title;
    }
    if (!holds_the_page(reply)) {
        return;
    }
    const WatchedPage& page = update_.page();
    const bool may_be_unmatched = !filter_->elements.only.empty();
    if (!page.copy) {
        // A baseline needs no text yet, and building the tree is most of a page's cost.
        if (page.state != PageState::in_baseline || may_be_unmatched) {
            reading_.comparison = compare_with_nothing(body, *filter_);
        }
    } else if (page.copy->payload_digest != reply.payload_digest) {
        compare_with_copy(body, *page.copy);
    } else if (may_be_unmatched) {
        reading_.comparison.is_unmatched = text_of(body, *filter_).is_unmatched;
    }
}

void PageRecorder::compare_with_copy(const Body& body, const StoredCopy& copy) {
    const auto stored = warc::read_response(archive_, copy.place.offset, copy.place.size);
    if (!stored) {
        reading_.lost_copy = stored.error().cause;
        return;
    }
    const Body before{stored->content, stored->head.find("Content-Type").value_or(""),
                      copy.truncated};
    reading_.comparison = compare(before, body, *filter_);
}

/// The page's state is that of the response which the 304 stands for.
PageRow PageRecorder::row_for_revisit(const Url& url, const Reply& reply) const {
    const StoredCopy& copy = update_.page().copy.value();
    PageRow row = reply.page_row(url);
    row.status = 200;
    row.title = update_.page().title;
    row.truncated = copy.truncated;
    row.place = copy.place;
    const auto earlier = find_page(workspace_->database(), key_of(row.url));
    if (earlier && earlier->status == 200) {
        row.content_type = earlier->content_type;
    } else if (const auto stored = workspace_->archives().read(copy.place)) {
        row.content_type = html::media_type(stored->head.find("Content-Type").value_or(""));
    }
    return row;
}

void PageRecorder::save_row(const Url& url, const Reply& reply) {
    if (reply.kind() == ReplyKind::not_modified) {
        save_page(workspace_->database(), row_for_revisit(url, reply));
        return;
    }
    PageRow row = reply.page_row(url);
    row.title = reading_.title;
    // After a failure, the page's last good copy stays in use.
    const std::optional<PageRow> copy = copy_that_outlasts(row, workspace_->database());
    save_page(workspace_->database(), row);
    if (copy) {
        save_good_copy(workspace_->database(), *copy);
    }
}

PageRecorder::Step PageRecorder::record(const Url& url, const Reply& reply) {
    save_row(url, reply);
    if (reply.will_retry) {
        return Step::awaits_retry;
    }
    update_.was_requested(reply.started_at);
    const ReplyKind kind = reply.kind();
    if (kind == ReplyKind::redirect) {
        update_.redirected(reply.status().value(), *reply.redirect);
        return Step::redirected;
    }
    if (kind == ReplyKind::not_modified) {
        update_.not_modified(reply.http.head);
    } else if (kind == ReplyKind::gone) {
        update_.missing();
    } else if (holds_the_page(reply)) {
        reading_.copy = StoredCopy::of(url, reply);
        update_.read(std::move(reading_));
    } else {
        update_.failed(trouble_in(reply));
        return Step::failed;
    }
    return Step::ended;
}

}  // namespace amble::watch
