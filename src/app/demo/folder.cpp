#include "app/demo/folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>

#include "base/quantity.hpp"
#include "engine/store/workspace_files.hpp"

namespace amble::demo {
namespace {

void refuse_unless_ours(const Path& workspace) {
    if (!exists(workspace / workspace_file::demo_marker) && !is_empty(workspace)) {
        throw Failure(bad_input(fmt::format("{} was not made by the demo", workspace.string()),
                                "choose another folder with --dir"));
    }
    const File lock = or_throw(File::open(workspace, O_RDONLY));
    if (flock(lock.descriptor(), LOCK_EX | LOCK_NB) != 0) {
        throw Failure(cannot_do(fmt::format("a job is running in {}", workspace.string()),
                                "stop it, or choose another folder with --dir"));
    }
}

}  // namespace

std::string workspace_name(std::string_view job) {
    return fmt::format("demo.{}.amble", job);
}

void prepare_folder(const Path& folder, int port) {
    std::error_code error;
    create_directories(folder, error);
    if (error) {
        throw Failure(bad_input(system_error("make " + folder.string(), error.value()).cause,
                                "name a folder with --dir"));
    }
    for (const std::string_view job : job_names) {
        if (const Path workspace = folder / workspace_name(job); exists(workspace)) {
            refuse_unless_ours(workspace);
        }
    }
    for (const std::string_view job : job_names) {
        const Path workspace = folder / workspace_name(job);
        remove_all(workspace);
        create_directory(workspace);
        replace_file(workspace / workspace_file::demo_marker,
                     "The next `amble demo` replaces this folder.\n");
        note_practice_port(workspace, port);
    }
}

void note_practice_port(const Path& workspace, int port) {
    replace_file(workspace / workspace_file::practice_port, std::to_string(port));
}

std::optional<int> practice_port(const Path& workspace) {
    const auto port =
        parse_unsigned(read_file(workspace / workspace_file::practice_port, Bytes{5}).value_or(""));
    return port ? std::optional(static_cast<int>(*port)) : std::nullopt;
}

}  // namespace amble::demo
