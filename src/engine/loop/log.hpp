#pragma once

#include <memory>
#include <string_view>

#include "base/file.hpp"
#include "engine/loop/observer.hpp"

namespace spdlog {
class logger;  // NOLINT(readability-identifier-naming): spdlog's name.
}

namespace amble {

/// The workspace's log file. A message may hold text from a site: it is made printable here.
class Log {
public:
    Log(const Path& workspace, Observer& observer);

    void info(std::string_view message);
    /// Also tells the person who is watching.
    void warn(std::string_view message);
    void flush();

private:
    Observer& observer_;
    std::shared_ptr<spdlog::logger> file_;
};

}  // namespace amble
