#pragma once

#include <string_view>

// The names of what amble makes in a workspace's folder. Removing a job goes by this list, since
// `--dir` can name a folder that holds the user's own files too.
namespace amble::workspace_file {

constexpr std::string_view archives = "warc";
constexpr std::string_view log = "amble.log";
constexpr std::string_view socket = "steering.sock";
constexpr std::string_view remembered_lists = "remembered";
constexpr std::string_view search_index = "search";
constexpr std::string_view screenshots = "screenshots";
constexpr std::string_view report = "report.html";
constexpr std::string_view changes_page = "changes.html";
constexpr std::string_view changes_feed = "changes.atom";
/// A time follows it.
constexpr std::string_view backup_prefix = "before-repair-";
/// What a job that the web app started has printed, and the name that the user gave it there.
constexpr std::string_view output = "output.log";
constexpr std::string_view title = "title.txt";
constexpr std::string_view demo_marker = "made-by-demo.txt";
constexpr std::string_view practice_port = "practice-port.txt";

/// Whether it is one of these or the database, or a draft, journal or older part of one.
bool is_ambles(std::string_view name);

}  // namespace amble::workspace_file
