#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/store/workspace.hpp"

namespace amble::ui {

constexpr bool is_kind_of_job(std::string_view kind) {
    return kind == "crawl" || kind == "watch" || kind == "audit";
}

/// A job as the app's form describes it.
struct Form {
    /// "crawl", "watch" or "audit".
    std::string kind;
    /// The workspace's name. Empty for the job's own choice.
    std::string name;
    std::vector<std::string> sites;
    /// By flag. A switch's value is "true".
    std::map<std::string, std::vector<std::string>> flags;

    /// What follows `amble`. Throws `Failure` for a flag that the form does not offer: none of
    /// those that it does runs a program, names a file or opens up the network.
    std::vector<std::string> words() const;
};

struct LastRun {
    Form form;
    /// The flags that it had and the form does not offer, as they would be typed.
    std::vector<std::string> left_out;
};

LastRun last_run_in(Workspace& workspace);

}  // namespace amble::ui
