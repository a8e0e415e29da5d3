#pragma once

#include "base/file.hpp"

namespace amble::render {

/// A private temporary folder for all that a browser writes. It is locked while in use, so that a
/// later run can recognise and remove the folders that a killed run left behind.
class Profile {
public:
    /// Throws `Failure`.
    explicit Profile(const Path& parent);
    Profile(const Profile&) = delete;
    Profile& operator=(const Profile&) = delete;
    ~Profile();

    const Path& path() const { return path_; }

private:
    Path path_;
    Descriptor lock_;
};

/// TMPDIR, or /tmp if that is no folder.
Path temporary_folder();

}  // namespace amble::render
