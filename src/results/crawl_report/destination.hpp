#pragma once

#include <string>
#include <vector>

#include "base/file.hpp"

namespace amble::publish {

/// The folder that a publication goes to. Its files are drafted first and then moved in, so that
/// a failure leaves the last publication as it was. Methods throw `Failure`.
class Destination {
public:
    /// Refuses a folder that has visible files in it, unless it is an earlier publication's.
    explicit Destination(Path folder);
    Destination(const Destination&) = delete;
    Destination& operator=(const Destination&) = delete;
    ~Destination();

    /// Where to write the file that will have this name.
    Path draft(const std::string& name);
    /// For a file that will not be published.
    Path scratch(std::string_view name) const { return drafts_ / name; }

    /// Moves the drafts in, and deletes what else the last publication had. Other files stay.
    void finish();

private:
    Path folder_;
    Path drafts_;
    Descriptor lock_;
    std::vector<std::string> names_;
};

}  // namespace amble::publish
