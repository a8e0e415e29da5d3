#pragma once

#include "base/file.hpp"

namespace amble {

/// A new folder that only the user can read, deleted with this object.
class TempFolder {
public:
    TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder();

    const Path& path() const { return path_; }

private:
    Path path_;
};

}  // namespace amble
