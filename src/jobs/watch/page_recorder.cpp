#include "jobs/watch/page_recorder.hpp"

#include "engine/store/good_copies.hpp"
#include "formats/html/media_type.hpp"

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

PageRecorder::PageRecorder(Workspace& workspace, const PageFilter& filter, PageSetting setting,
                           WatchedPage page)
    : workspace_(&workspace),
      filter_(&filter),
      update_(workspace.database(), std::move(setting), std::move(page)) {
    if (const auto& copy = update_.page().copy) {
        archive_ = workspace.archives().path_of(copy->place.archive);
    }
}

void PageRecorder::read(const Url& url, const Reply& reply, const render::Rendering* rendering) {
    const PageSetting& setting = update_.setting();
    const PageFilter& filter = filter_->of(Url::parse(update_.page().url).value());
    reading_ =
        PageReader{update_.page(), archive_, filter, setting.origin, setting.wants_links}.read(
            url, reply, rendering);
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
    if (update_.holds_back(reading_) &&
        reading_.comparison.stand_in.value().kind != ProblemKind::unmatched) {
        row.error = "a stand-in for the page";
    }
    // After a failure, the page's last good copy stays in use.
    const std::optional<PageRow> copy = copy_that_outlasts(row, workspace_->database());
    save_page(workspace_->database(), row);
    if (copy) {
        save_good_copy(workspace_->database(), *copy);
    }
}

PageRecorder::Step PageRecorder::record(const Url& url, const Reply& reply,
                                        const std::string& fault) {
    if (!fault.empty()) {
        reading_ = {};
    }
    save_row(url, reply);
    if (reply.will_retry) {
        return Step::awaits_retry;
    }
    update_.was_requested(reply.started_at);
    const ReplyKind kind = reply.kind();
    if (!fault.empty()) {
        update_.failed({ProblemKind::failing, fault});
        return Step::failed;
    }
    if (kind == ReplyKind::redirect) {
        update_.redirected(reply.status().value(), *reply.redirect);
        return Step::redirected;
    }
    if (reading_.leads_to) {
        update_.sent_on(*reading_.leads_to, kind == ReplyKind::not_modified);
        return Step::sent_on;
    }
    if (kind == ReplyKind::not_modified) {
        update_.not_modified(reply.http.head, reading_);
    } else if (kind == ReplyKind::gone) {
        update_.missing(reply.status().value());
    } else if (holds_the_page(reply)) {
        update_.read(StoredCopy::of(url, reply), reading_);
    } else {
        update_.failed(trouble_in(reply));
        return Step::failed;
    }
    return Step::ended;
}

}  // namespace amble::watch
