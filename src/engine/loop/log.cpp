#include "engine/loop/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/rotating_file_sink.h>

#include "base/text.hpp"
#include "engine/store/workspace_files.hpp"

namespace amble {
namespace {

constexpr Bytes rotate_at = megabytes(50);
constexpr std::size_t old_files_kept = 3;

}  // namespace

Log::Log(const Path& workspace, Observer& observer) : observer_(observer) {
    try {
        file_ = std::make_shared<spdlog::logger>(
            "amble", std::make_shared<spdlog::sinks::rotating_file_sink_st>(
                         workspace / workspace_file::log, rotate_at.count, old_files_kept));
    } catch (const spdlog::spdlog_ex& error) {
        throw Failure(cannot_do(error.what(), "check that the workspace may be written to"));
    }
    file_->set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l: %v", spdlog::pattern_time_type::utc);
    // A full disk is reported by the next commit, which matters more.
    file_->set_error_handler([](const std::string&) {});
}

void Log::info(std::string_view message) {
    file_->log(spdlog::level::info, printable(message));
}

void Log::warn(std::string_view message) {
    const std::string safe = printable(message);
    file_->log(spdlog::level::warn, safe);
    observer_.warn(safe);
}

void Log::flush() {
    file_->flush();
}

}  // namespace amble
