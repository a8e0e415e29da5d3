#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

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

/// A headless Chromium with its own profile. It runs in its own session, so the terminal's Ctrl-C
/// does not reach it. It is killed when this object is destroyed, or when the thread that started
/// it ends, even by SIGKILL.
class BrowserProcess {
public:
    /// `flags` are added to those that any headless browser needs. Throws `Failure`.
    BrowserProcess(const Path& program, const std::vector<std::string>& flags);
    BrowserProcess(const BrowserProcess&) = delete;
    BrowserProcess& operator=(const BrowserProcess&) = delete;
    ~BrowserProcess();

    /// Our end of the DevTools pipe.
    int pipe() const { return pipe_.get(); }
    /// The line of its standard error that best says why it stopped. May be empty.
    std::string last_words() const;

private:
    Profile profile_;
    Descriptor pipe_;
    Descriptor log_;
    pid_t pid_ = -1;
};

}  // namespace amble::render
