#include "app/ui/practice_sites.hpp"

#include "app/demo/folder.hpp"

namespace amble::ui {

demo::Site& PracticeSites::start(std::optional<int> port) {
    auto site = std::make_unique<demo::Site>(port);
    site->keep_changing(1min);
    const int taken = site->port();
    return *sites_.emplace(taken, std::move(site)).first->second;
}

std::string PracticeSites::url() {
    const std::scoped_lock lock(mutex_);
    return sites_.empty() ? start({}).url() : sites_.begin()->second->url();
}

void PracticeSites::note_job(const Path& workspace, std::string_view address) {
    const std::scoped_lock lock(mutex_);
    for (const auto& [port, site] : sites_) {
        if (address.starts_with(site->url())) {
            demo::note_practice_port(workspace, port);
        }
    }
}

void PracticeSites::serve_for(const Path& workspace) {
    const std::scoped_lock lock(mutex_);
    const std::optional<int> port = demo::practice_port(workspace);
    try {
        if (port && !sites_.contains(*port)) {
            start(port);
        }
    } catch (const Failure&) {
        return;  // Another amble serves it, such as `amble demo --serve`.
    }
}

}  // namespace amble::ui
