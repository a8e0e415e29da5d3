#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/file.hpp"
#include "engine/settings/identity.hpp"

// The checks of `amble doctor`. None sends a request or looks up a name.
namespace amble::setup {

struct Diagnosis {
    enum class State {
        ok,
        /// Jobs run, but some not at all or not as they should.
        warning,
        /// No job would run.
        failure,
    };

    /// Such as "contact".
    std::string_view check;
    State state = State::ok;
    std::string detail;
    /// Empty if all is well.
    std::string remedy;
};

Diagnosis failure_of(std::string_view check, const Error& error);

/// `key_file` is empty unless requests are signed.
std::vector<Diagnosis> check_identity(const Identity& identity, const Path& key_file);
Diagnosis check_exclusions();
/// Has the browser run a page's script. `program` is as `--browser` gives it, or empty.
Diagnosis check_browser(std::string_view program);
Diagnosis check_open_files();
Diagnosis check_memory();
/// Of the disk that `folder` is on, or would be made on.
Diagnosis check_disk(const Path& folder);
/// `ca_file` is empty for the system's.
Diagnosis check_certificates(const std::string& ca_file);
Diagnosis check_time_zones();

}  // namespace amble::setup
