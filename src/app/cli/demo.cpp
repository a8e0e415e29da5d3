#include <fmt/core.h>

#include <cerrno>
#include <list>

#include "app/cli/command.hpp"
#include "app/cli/interrupt.hpp"
#include "app/cli/serving.hpp"
#include "app/demo/folder.hpp"
#include "app/demo/tour.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "engine/settings/parsers.hpp"

namespace amble::cli {
namespace {

Result<int> parse_copies(std::string_view text) {
    constexpr int most = 50;
    Result<int> count = parse_positive_count(text);
    if (count && *count > most) {
        return bad_input("that is too many", fmt::format("give up to {}", most));
    }
    return count;
}

namespace demo_option {
constexpr TypedOption dir{"dir", "DIR", parse_path,
                          "The folder for its three workspaces [./amble-demo]", Option::path};
constexpr Switch serve{"serve", "Then leave the site up for practice, until Ctrl-C"};
constexpr TypedOption port{"port", "N", parse_port,
                           "The site's port on 127.0.0.1 [8418, or any that is free]"};
constexpr Switch no_render{"no-render", "Audit without Chromium, even if it is installed"};
constexpr TypedOption copies{"copies", "N", parse_copies,
                             "Run no job; serve N copies of the site, and print their URLs"};
}  // namespace demo_option

/// As it must be typed, since a first demo is often run before amble is installed.
std::string own_command() {
    const Path invoked = program_invocation_name;
    if (!invoked.has_parent_path()) {
        return invoked;
    }
    const Path near =
        absolute(invoked).lexically_normal().lexically_proximate(std::filesystem::current_path());
    return printable(for_shell((*near.begin() == ".." ? invoked : "." / near).string()));
}

std::string what_to_open(const Path& folder, const demo::Reports& reports) {
    const auto shown = [](const Path& path) { return printable(for_shell(path.string())); };
    const auto workspace = [&](std::string_view job) {
        return shown(folder / demo::workspace_name(job));
    };
    return fmt::format(R"(
Open these in a browser:
   {}   what to fix
   {}  what changed
   {}   what was archived

Or try:
   {} ui --dir {}
   {} search kingfisher --dir {}
)",
                       shown(reports.audit), shown(reports.watch), shown(reports.crawl),
                       own_command(), shown(folder), own_command(), workspace("crawl"));
}

/// Each has an address of its own, so that a crawl paces them apart and a cluster can share them.
Exit serve_copies(int count, std::optional<int> port) {
    const std::atomic<bool>& interrupt = catch_interrupts();
    std::list<demo::Site> sites;
    for (int host = 1; host <= count; ++host) {
        print(sites.emplace_back(port, host).url() + "\n");
    }
    finish_printing();
    tell("The sites stay up until Ctrl-C.\n");
    wait_for_interrupt(interrupt);
    return Exit::done;
}

Exit run_demo(const Invocation& invocation) {
    expect_no_arguments(invocation);
    const Values values = invocation.values();
    std::optional<int> port;
    values.read(demo_option::port, port);
    if (const int copies = values.get(demo_option::copies); copies > 0) {
        return serve_copies(copies, port);
    }
    const demo::TourOptions options{.folder = values.get(demo_option::dir, "amble-demo"),
                                    .renders = !values.get(demo_option::no_render),
                                    .say = tell};
    const std::atomic<bool>& interrupt = catch_interrupts();
    demo::Site site(port);
    demo::prepare_folder(options.folder, site.port());
    tell(
        fmt::format("A small site is up at {} with planted faults, a rate limit\n"
                    "and pages that change. Nothing leaves this machine.\n",
                    site.url()));
    print(what_to_open(options.folder, demo::run_tour(site, options, interrupt)));
    if (values.get(demo_option::serve)) {
        site.keep_changing(1min);
        print(
            fmt::format("   {1} crawl {0}\n\n"
                        "The site stays up at {0} and changes each minute. Ctrl-C ends it.\n",
                        site.url(), own_command()));
        finish_printing();
        wait_for_interrupt(interrupt);
    }
    return Exit::done;
}

}  // namespace

Command demo_command() {
    return {"demo",
            "",
            "Run all three jobs on a small built-in site, and say what to open",
            R"(  amble demo
  amble demo --serve
  amble demo --copies 12 > sites.txt

It takes under a minute, and sends nothing beyond this machine. Each demo replaces the last.
)",
            {{"Flags",
              {&demo_option::dir, &demo_option::serve, &demo_option::port, &demo_option::no_render,
               &demo_option::copies}}},
            run_demo};
}

}  // namespace amble::cli
