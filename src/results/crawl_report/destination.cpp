#include "results/crawl_report/destination.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>

#include "base/text.hpp"

namespace amble::publish {
namespace {

namespace fs = std::filesystem;

/// Lists the files of the publication, a line each.
constexpr std::string_view list_name = ".amble-published";

void check(std::string_view verb, const Path& path, std::error_code error) {
    if (error) {
        throw Failure(system_error(fmt::format("{} {}", verb, path.string()), error.value()));
    }
}

void refuse_if_in_use(const Path& folder) {
    std::error_code error;
    if (exists(folder, error) && !is_directory(folder, error)) {
        throw Failure(bad_input(fmt::format("{} is a file", folder.string()), "name a folder"));
    }
    if (exists(folder / list_name, error)) {
        return;
    }
    for (const auto& entry : fs::directory_iterator(folder, error)) {
        if (!entry.path().filename().string().starts_with('.')) {
            throw Failure(
                bad_input(fmt::format("{} holds files that amble did not publish", folder.string()),
                          "name a new or empty folder"));
        }
    }
}

}  // namespace

Destination::Destination(Path folder)
    : folder_(std::move(folder)), drafts_(folder_ / ".amble-drafts") {
    refuse_if_in_use(folder_);
    std::error_code error;
    fs::create_directories(folder_, error);
    check("make", folder_, error);
    lock_ = Descriptor(open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!lock_ || flock(lock_.get(), LOCK_EX | LOCK_NB) != 0) {
        throw Failure(cannot_do(fmt::format("{} is busy", folder_.string()),
                                "wait for the other `amble publish`"));
    }
    fs::remove_all(drafts_, error);
    fs::create_directory(drafts_, error);
    check("make", drafts_, error);
}

Destination::~Destination() {
    std::error_code the_next_one_tries_again;
    fs::remove_all(drafts_, the_next_one_tries_again);
}

Path Destination::draft(const std::string& name) {
    names_.push_back(name);
    return drafts_ / name;
}

void Destination::finish() {
    const Path list = folder_ / list_name;
    const std::string earlier = read_file(list).value_or("");
    const std::string now = fmt::format("{}\n", fmt::join(names_, "\n"));
    // Both at first, so that a crash leaves no file of ours unlisted.
    replace_file(list, earlier + now);
    std::error_code error;
    for (const std::string& name : names_) {
        fs::rename(drafts_ / name, folder_ / name, error);
        check("write", folder_ / name, error);
    }
    for (const std::string_view name : split(earlier, "\n")) {
        if (!name.contains('/') && std::ranges::find(names_, name) == names_.end()) {
            fs::remove(folder_ / name, error);
            check("delete", folder_ / name, error);
        }
    }
    replace_file(list, now);
}

}  // namespace amble::publish
