#include "cluster/worker/faults/fleet.hpp"

#include <fmt/core.h>

#include <thread>

#include "base/text.hpp"

namespace amble::test {
namespace {

std::string as_flag(Duration duration) {
    return fmt::format("{}ms", duration / 1ms);
}

}  // namespace

Machine& Fleet::start(Machine& machine, const Arguments& more) const {
    Arguments command = machine.launcher;
    command.insert(command.end(),
                   {Amble::binary(), "crawl", "--dir", machine.files.workspace(), "--profile",
                    "broad", "--contact", "me@site.test", "--timeout", "2m", "--delay",
                    as_flag(gap), "--lease", as_flag(lease), "--cluster", database});
    command.insert(command.end(), job.begin(), job.end());
    command.insert(command.end(), more.begin(), more.end());
    const std::string home = machine.files.folder();
    machine.process = std::make_unique<Process>(
        command, home,
        Arguments{"HOME=" + home, "XDG_CONFIG_HOME=" + home, "XDG_STATE_HOME=" + home});
    return machine;
}

Finished Fleet::finish(Machine& machine, int status) {
    Finished finished = std::exchange(machine.process, nullptr)->wait();
    EXPECT_EQ(finished.status, status) << finished.err;
    return finished;
}

void Fleet::finish_all() {
    for (Machine& machine : machines) {
        if (machine.process) {
            finish(machine);
        }
    }
}

void Fleet::start_together(Web& web, int workers, const Arguments& more) {
    web.hold();
    for (int started = 0; started < workers; ++started) {
        start(more);
    }
    wait_for(fmt::format("count(*) = {} FROM amble.live_workers", workers));
    web.release();
}

void Fleet::wait_for(const std::string& sql_condition) const {
    wait_until([&] {
        std::this_thread::sleep_for(100ms);
        return postgres.sql("SELECT to_regclass('amble.job') IS NOT NULL") == "t" &&
               postgres.sql("SELECT " + sql_condition) == "t";
    });
}

void Fleet::wait_for_pages(const Web& web, std::size_t count) {
    wait_until([&] {
        std::this_thread::sleep_for(20ms);
        return web.page_hits().size() >= count;
    });
}

void Fleet::expect_all_kept(const Web& web) const {
    const std::string rows = postgres.sql(
        "SELECT url, folder || '/' || name, archive_offset, archive_size FROM amble.pages p "
        "JOIN amble.archives a ON a.id = p.archive JOIN amble.workspaces w ON w.id = a.workspace "
        "WHERE status IN (200, 304) AND NOT unfinished");
    std::set<std::string> missing = web.urls();
    for (const std::string_view row : split(rows, "\n")) {
        const auto cells = split(row, "|");
        const std::string url(cells.at(0));
        const std::string archive = or_throw(read_file(cells.at(1)));
        const std::string record = gunzip(archive.substr(std::stoul(std::string(cells.at(2))),
                                                         std::stoul(std::string(cells.at(3)))));
        EXPECT_THAT(record,
                    AllOf(HasSubstr("WARC-Target-URI: " + url + "\r"), HasSubstr("<title>")));
        missing.erase(url);
    }
    EXPECT_THAT(missing, testing::IsEmpty());
    EXPECT_EQ(postgres.number("SELECT sum(pages) FROM amble.workers"), std::ssize(web.urls()));
}

void Fleet::expect_polite(const Web& web) const {
    EXPECT_EQ(web.most_strays(gap), 0);
    const Finished verdict = Amble().call({"verify", "--cluster", postgres.url()});
    EXPECT_EQ(verdict.status, 0) << verdict.out << verdict.err;
}

}  // namespace amble::test
