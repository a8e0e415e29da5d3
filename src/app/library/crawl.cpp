#include "jobs/crawl/crawl.hpp"

#include <amble/crawl.hpp>

#include <unordered_set>

#include "app/library/crawl_options.hpp"
#include "base/temp_folder.hpp"
#include "base/text.hpp"
#include "engine/control/control_channel.hpp"
#include "engine/loop/engine.hpp"
#include "engine/remembered/remembered_job.hpp"

namespace amble::library {
namespace {

Page public_page(const PageRow& row, const crawl::PageRecorder::Answer& answer) {
    Page page{.url = row.url,
              .status = answer.reply.status().value_or(0),
              .error = row.error,
              .content_type = std::string(answer.reply.content_type()),
              .body = std::string(answer.reply.content()),
              .truncated = answer.reply.is_truncated(),
              .title = row.title,
              .redirect_to = row.redirect_to,
              .depth = row.depth};
    std::unordered_set<UrlKey> listed;
    for (const crawl::Outlink& outlink : answer.reading.outlinks) {
        if (!outlink.is_embed() && listed.insert(outlink.key).second) {
            page.links.push_back(outlink.url.href());
        }
    }
    return page;
}

CrawlResult public_result(const crawl::Summary& summary) {
    using enum CrawlResult::Ending;
    const bool is_at_limit =
        summary.run.ending != Ending::finished || summary.limit != crawl::Limit::none;
    const CrawlResult::Ending unless_stopped = is_at_limit ? at_limit : finished;
    return {.ending = summary.run.ending == Ending::interrupted ? stopped : unless_stopped,
            .pages = summary.pages,
            .queued = summary.queued,
            .requests = summary.run.requests};
}

/// The calling program, as the engine sees it.
class Caller final : public Observer {
public:
    Caller(const CrawlOptions& options, const std::function<void(const Page&)>& on_page)
        : options_(options), on_page_(on_page) {}

    void progress(const Progress& /*progress*/) override { notice_stop(); }

    void warn(std::string_view message) override {
        if (options_.on_warning) {
            options_.on_warning(message);
        }
    }

    void take(const PageRow& row, const crawl::PageRecorder::Answer& answer) {
        if (on_page_ && !row.withheld) {
            on_page_(public_page(row, answer));
        }
        notice_stop();
    }

    /// Not the caller's own flag, since `amble stop` sets it too.
    std::atomic<bool> interrupt = false;

private:
    void notice_stop() {
        if (options_.stop && *options_.stop) {
            interrupt = true;
        }
    }

    const CrawlOptions& options_;
    const std::function<void(const Page&)>& on_page_;
};

Settings settings_in(const Config& config, Observer& observer) {
    std::vector<std::string> warnings;
    std::vector<Start> starts = read_starts(config.general(), warnings);
    if (starts.empty()) {
        throw Failure(bad_input("there is nothing to crawl", "put a URL in `start`"));
    }
    for (const std::string& warning : warnings) {
        observer.warn(printable(warning));
    }
    return read_settings(config, crawl::profiles(), std::move(starts));
}

/// The fact is the one that `cluster::enrol` sets.
void refuse_cluster_part(Workspace& workspace) {
    if (workspace.fact<std::optional<std::int64_t>>("cluster")) {
        throw Failure(bad_input(workspace.folder().string() + " holds only a cluster worker's part",
                                "choose another `dir`"));
    }
}

crawl::Summary run_crawl(const Config& given, Caller& caller) {
    std::optional<TempFolder> scratch;
    const Path dir = given.general().get(option::dir);
    const Path folder = dir.empty() ? scratch.emplace().path() : dir;
    const RememberedJob remembered(
        folder, "crawl", crawl::options(), [](const Config&) { return crawl::profiles(); }, given);
    const crawl::CrawlSettings crawl_settings = crawl::read_crawl_settings(remembered.config());
    const Settings settings = settings_in(remembered.config(), caller);
    crawl::require_contact(crawl_settings, settings);
    for (const std::string& warning : remembered.warnings()) {
        caller.warn(printable(warning));
    }
    for (const auto& [error, is_essential] : remembered.lacking_secrets(settings, true)) {
        is_essential ? throw Failure(error) : caller.warn(printable(error.message()));
    }

    control::ControlChannel channel("crawl", settings, [&caller] { caller.interrupt = true; });
    remembered.protect_folder(settings);
    const auto workspace = Workspace::open_for_job(folder, "crawl");
    refuse_cluster_part(*workspace);
    remembered.save(*workspace, settings);
    Engine engine(settings, *workspace, caller, &channel);
    crawl::Crawl job(engine, crawl_settings);
    job.listen(std::bind_front(&Caller::take, &caller));
    return job.finish(engine.run(job, caller.interrupt));
}

}  // namespace
}  // namespace amble::library

amble::CrawlResult amble::v1::crawl(const CrawlOptions& options,
                                    const std::function<void(const Page&)>& on_page) {
    try {
        library::Caller caller(options, on_page);
        const auto summary = library::run_crawl(library::config_for(options), caller);
        if (!summary.failure.empty()) {
            throw CrawlError(summary.failure);
        }
        return library::public_result(summary);
    } catch (const Failure& failure) {
        if (failure.error().kind == Error::Kind::bad_input) {
            throw std::invalid_argument(failure.what());
        }
        throw CrawlError(failure.what());
    }
}
