#include <fmt/core.h>
#include <unistd.h>

#include "app/cli/command.hpp"
#include "app/cli/interrupt.hpp"
#include "app/cli/serving.hpp"
#include "app/ui/app.hpp"
#include "app/ui/open_browser.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "cluster/schema/options.hpp"
#include "engine/store/workspace.hpp"

namespace amble::cli {
namespace {

namespace ui_option {
constexpr TypedOption dir{"dir", "DIR", parse_path,
                          "The folder that holds the workspaces, or one of them [.]", Option::path};
constexpr TypedOption port{"port", "N", parse_port,
                           "The port on 127.0.0.1 [8417, or any that is free]"};
constexpr Switch no_open{"no-open", "Only print the link, and open no browser"};
}  // namespace ui_option

Path directory_folder(const Values& values) {
    const Path given = values.get(ui_option::dir, ".");
    std::error_code error;
    create_directories(given, error);
    const Path folder = error ? given : canonical(given, error);
    if (error) {
        throw Failure(
            bad_input(system_error("use " + in_quotes(given.string()), error.value()).cause,
                      "name a folder with --dir"));
    }
    return Workspace::exists_at(folder) ? folder.parent_path() : folder;
}

Exit run_ui(const Invocation& invocation) {
    expect_no_arguments(invocation);
    const Values values = invocation.values();
    std::optional<int> port;
    values.read(ui_option::port, port);
    const bool opens =
        !values.get(ui_option::no_open) && is_terminal(STDOUT_FILENO) && ui::has_desktop();
    const auto cluster = cluster::read_address(values);
    const Path folder = cluster ? Path() : directory_folder(values);
    const std::atomic<bool>& interrupt = catch_interrupts();
    const ui::App app(cluster ? ui::WorkspaceDirectory(*cluster, interrupt)
                              : ui::WorkspaceDirectory(folder, interrupt),
                      port);

    const std::string what = cluster ? fmt::format("job in {} is", cluster->name())
                                     : fmt::format("jobs in {} are", folder.string());
    tell(
        fmt::format("The {} at this link. Keep it to yourself: it is the key.\n", printable(what)));
    print(app.url() + "\n");
    finish_printing();
    tell("Ctrl-C closes the app. Its jobs go on.\n");
    std::optional<TempFolder> for_browser;
    try {
        if (opens) {
            ui::open_browser(app.url(), for_browser.emplace());
        }
    } catch (const Failure& failure) {
        tell_warning(failure.error().cause + "; open the link yourself");
    }
    wait_for_interrupt(interrupt);
    return Exit::done;
}

}  // namespace

Command ui_command() {
    return {"ui",
            "",
            "Start, watch and steer jobs in a browser",
            R"(  amble ui
  amble ui --dir ~/crawls --port 9000 --no-open
  amble ui --cluster postgresql://db.example/crawl

It listens on this machine only, and prints a link with a token that is new each time.
)",
            {{"Flags",
              {&ui_option::dir, &cluster::option::cluster, &ui_option::port, &ui_option::no_open}}},
            run_ui};
}

}  // namespace amble::cli
