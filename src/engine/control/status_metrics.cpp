#include <fmt/core.h>

#include "base/version.hpp"
#include "engine/control/status.hpp"

namespace amble::control {
namespace {

/// No label holds a host name, since a broad crawl would then create a million series.
class Exposition {
public:
    /// A name that ends in "_total" makes a counter, and any other a gauge.
    void begin(std::string_view name, std::string_view help) {
        name_ = name;
        text_ += fmt::format("# HELP amble_{0} {1}\n# TYPE amble_{0} {2}\n", name, help,
                             name.ends_with("_total") ? "counter" : "gauge");
    }
    void sample(std::string_view labels, auto value) {
        text_ += fmt::format("amble_{}{} {}\n", name_, labels, value);
    }
    void add(std::string_view name, std::string_view help, auto value) {
        begin(name, help);
        sample("", value);
    }

    const std::string& text() const { return text_; }

private:
    std::string_view name_;
    std::string text_;
};

double unix_seconds(Time time) {
    return to_seconds(time.time_since_epoch());
}

}  // namespace

std::string to_metrics(const Status& status) {
    Exposition page;
    page.begin("build_info", "The version of amble, and the job that it runs.");
    page.sample(fmt::format(R"({{version="{}",command="{}"}})", version(), status.job), 1);
    page.begin("state", "1 for the state that the job is in.");
    for (const std::string_view state : state_names) {
        page.sample(fmt::format(R"({{state="{}"}})", state),
                    state == name_of(status.state) ? 1 : 0);
    }
    page.add("start_time_seconds", "When the process started.", unix_seconds(status.started_at));
    page.add("waiting_until_seconds", "When a waiting job goes on, or 0.",
             unix_seconds(status.waiting_until.value_or(Time())));
    page.add("pages", "Pages done in the crawl, the audit or the latest visit.", status.pages);
    page.add("queued_pages", "Pages that wait to be fetched.", status.queued);
    page.add("failed_pages", "Pages that failed in this run or the latest visit.", status.failed);
    page.add("sites", "Sites that the workspace knows.", status.sites);
    page.add("open_requests", "Requests that are under way.", status.open);
    page.add("requests_total", "Requests that have ended.", status.requests);
    page.begin("responses_total", "The same by class of status, or none for no answer.");
    for (std::size_t i = 0; i < response_classes.size(); ++i) {
        page.sample(fmt::format(R"({{class="{}"}})", response_classes.at(i)),
                    status.responses.at(i));
    }
    page.add("received_bytes_total", "Bytes received from sites.", status.received.count);
    page.add("disk_used_bytes", "Size of the archives and the database.", status.disk_used.count);
    page.add("disk_needed_bytes", "Estimate for the queued pages.", status.disk_needed.count);
    page.add("disk_free_bytes", "Free on the workspace's disk.", status.disk_free.count);
    return page.text();
}

}  // namespace amble::control
