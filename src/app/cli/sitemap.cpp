#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "app/cli/interrupt.hpp"
#include "app/cli/source.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "engine/loop/sitemap_walk.hpp"
#include "jobs/display.hpp"

namespace amble::cli {
namespace {

std::string line_for(const sitemap::Entry& entry) {
    return fmt::format("{}\t{}\n", entry.url.href(), printable(entry.date));
}

void warn_of_bad_entries(std::string_view name, const sitemap::Summary& summary) {
    for (const sitemap::Problem& problem : summary.problems) {
        tell_warning(fmt::format("{}:{}: {}; skipped", name, problem.line, problem.reason));
    }
    if (summary.bad_entries > summary.problems.size()) {
        tell_warning(fmt::format("{}: {} skipped in all", name, format_count(summary.bad_entries)));
    }
}

/// Prints each file's pages as it is read.
class Printer final : public SitemapVisitor {
public:
    /// Only if no file could be read whole. Other faults are warnings.
    Result<> finish() const {
        if (faults_.empty() && !has_read_one_) {
            return cannot_do("robots.txt names no sitemap, and the usual addresses hold none",
                             "give a sitemap's own URL");
        }
        for (std::size_t at = has_read_one_ ? 0 : 1; at < faults_.size(); ++at) {
            tell_warning(faults_[at].message());
        }
        return has_read_one_ ? Result<>() : std::unexpected(faults_.front());
    }

private:
    void page(const SitemapFile& /*file*/, sitemap::Entry&& entry) override {
        lines_ += line_for(entry);
    }

    void end(const SitemapFile& file) override {
        print(std::exchange(lines_, {}));
        if (file.is_wrong_guess()) {
            return;
        }
        warn_of_bad_entries(file.url.href(), file.summary);
        if (file.fault.empty()) {
            has_read_one_ = true;
        } else {
            const Error fault = file.summary.error.value_or(cannot_do(file.fault).error());
            faults_.push_back(fault.at(file.url.href()));
        }
    }

    void walked() override {}

    std::string lines_;
    bool has_read_one_ = false;
    std::vector<Error> faults_;
};

void list_url(const Invocation& invocation, const std::string& argument) {
    const Settings settings = settings_for(invocation, argument);
    Display display(true);
    Printer printer;
    std::optional<SitemapWalk> walk;
    StandaloneFetch fetch(settings, display);
    walk.emplace(fetch.engine(), printer);
    fetch.engine().locate(
        settings.starts.at(0), [&](const Url& url, const RobotsReading& /*read*/) {
            url.target() == "/" || url.target() == "/robots.txt" ? walk->discover(url)
                                                                 : walk->read(url, {url});
        });
    or_throw(fetch.run(catch_interrupts()));
    or_throw(printer.finish());
}

void list_file(const Invocation& invocation, const std::string& path) {
    const sitemap::Summary summary =
        sitemap::read(read_source(invocation, path).content, std::nullopt,
                      [](const sitemap::Entry& entry) { print(line_for(entry)); });
    warn_of_bad_entries(path, summary);
    if (summary.error) {
        throw Failure(summary.error->at(path));
    }
}

Exit run_sitemap(const Invocation& invocation) {
    const std::string& argument = only_argument(invocation, "a file or URL");
    as_url(argument) ? list_url(invocation, argument) : list_file(invocation, argument);
    return Exit::done;
}

}  // namespace

Command sitemap_command() {
    return {"sitemap",
            "FILE|URL",
            "List a sitemap's entries: a line each, with the address, a tab and the date",
            R"(  amble sitemap sitemap.xml.gz
  amble sitemap https://example.com/sitemap_index.xml
  amble sitemap https://example.com/

For a file nothing is fetched, and an index lists its children. For a URL an index's
children are read too. A site's own address stands for the sitemaps that `watch` would read.
)",
            with_fetch_options({}),
            run_sitemap};
}

}  // namespace amble::cli
