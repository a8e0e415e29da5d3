#include "engine/gate/exclusion_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <toml++/toml.h>

#include <sstream>

#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "engine/gate/host_map.hpp"
#include "engine/gate/user_folders.hpp"

namespace amble {
namespace {

constexpr Duration editor_grace = 1s;

constexpr std::string_view file_heading =
    "# The sites that amble stays off. `amble exclude` rewrites this file, and keeps no "
    "comments.\n";

class ExclusionReader {
public:
    explicit ExclusionReader(const Path& path) : path_(path) {}

    ExclusionList read(std::string_view bytes) const {
        const Result<std::string> text = toml_text_of(bytes);
        if (!text || trim(*text).empty()) {
            refuse({}, text ? "it is empty" : "it " + text.error().cause);
        }
        toml::table document;
        try {
            document = toml::parse(*text);
        } catch (const toml::parse_error& error) {
            const Result<> typed = check_typing(*text, error.source().begin.line);
            refuse(error.source(), typed ? printable(error.description()) : typed.error().cause);
        }
        ExclusionList list;
        for (const auto& [key, sites] : document) {
            if (key.str() != "site" || !sites.is_table()) {
                refuse(key.source(), R"(each entry must be a table like [site."example.com"])");
            }
            for (const auto& [host, entry] : *sites.as_table()) {
                // Two spellings of one host may disagree.
                list.add_unless_weaker(read_entry(host, entry));
            }
        }
        return list;
    }

private:
    [[noreturn]] void refuse(const toml::source_region& where, std::string_view cause) const {
        const std::string line = where.begin.line > 0 ? fmt::format(":{}", where.begin.line) : "";
        throw Failure(bad_input(
            fmt::format("the exclusion list is damaged: {}{}: {}", path_.string(), line, cause),
            "mend the file or restore it; without the file, nothing is excluded"));
    }

    Exclusion read_entry(const toml::key& name, const toml::node& entry) const {
        const Result<std::string> host = parse_named_host(name.str());
        if (!host || !entry.is_table()) {
            refuse(name.source(), host ? "this entry is not a table" : host.error().cause);
        }
        Exclusion exclusion{*host};
        for (const auto& [key, value] : *entry.as_table()) {
            if (key.str() == "home-only" && value.is_boolean()) {
                exclusion.home_only = value.as_boolean()->get();
            } else if (key.str() == "note" && value.is_string()) {
                exclusion.note = value.as_string()->get();
            } else if (key.str() == "since" && (value.is_date_time() || value.is_date())) {
                exclusion.since = time_of(value.is_date() ? toml::date_time(value.as_date()->get())
                                                          : value.as_date_time()->get());
            } else {
                refuse(key.source(),
                       value.is_table()
                           ? R"(the host needs quotes, as in [site."example.com"])"
                           : "an entry has only home-only (true or false), note (text) and since");
            }
        }
        return exclusion;
    }

    static Time time_of(const toml::date_time& stamp) {
        namespace chrono = std::chrono;
        const chrono::sys_days day(chrono::year(stamp.date.year) / stamp.date.month /
                                   stamp.date.day);
        const int east = stamp.offset ? stamp.offset->minutes : 0;
        return day + chrono::hours(stamp.time.hour) + chrono::minutes(stamp.time.minute - east) +
               chrono::seconds(stamp.time.second);
    }

    const Path& path_;
};

std::string toml_string(std::string_view text) {
    std::ostringstream written;
    written << toml::toml_formatter(toml::value<std::string>(to_valid_utf8(text)),
                                    toml::format_flags::allow_unicode_strings);
    return written.str();
}

std::string as_toml(const ExclusionList& list) {
    std::string text(file_heading);
    for (const Exclusion& entry : list.entries()) {
        text += fmt::format("\n[site.{}]\n", toml_string(entry.host));
        if (entry.since) {
            text += fmt::format("since = {}\n", format_time(*entry.since, "%Y-%m-%dT%H:%M:%SZ"));
        }
        if (entry.home_only) {
            text += "home-only = true\n";
        }
        if (!entry.note.empty()) {
            text += fmt::format("note = {}\n", toml_string(entry.note));
        }
    }
    return text;
}

/// Empty only if the file surely does not exist: a dangling link or unreadable folder is not that.
std::string stamp_of(const Path& path) {
    struct stat facts{};
    if (lstat(path.c_str(), &facts) != 0) {
        return errno == ENOENT || errno == ENOTDIR ? "" : "unreadable";
    }
    if (stat(path.c_str(), &facts) != 0) {
        return "dangling";
    }
    return fmt::format("{} {} {} {}", facts.st_ino, facts.st_size, facts.st_ctim.tv_sec,
                       facts.st_ctim.tv_nsec);
}

/// The lock is on the folder, since saving replaces the file.
Descriptor lock_folder_of(const Path& path) {
    std::error_code error;
    std::filesystem::create_directories(path.parent_path(), error);
    Descriptor folder(open(path.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!folder || flock(folder.get(), LOCK_EX) != 0) {
        throw Failure(system_error("write " + path.string(), error ? error.value() : errno));
    }
    return folder;
}

}  // namespace

Path exclusions_path() {
    return user_config_folder() / "exclusions.toml";
}

Result<ExclusionList> load_exclusions(const Path& path) {
    if (stamp_of(path).empty()) {
        return {};
    }
    const Result<std::string> bytes = read_file(path, megabytes(256));
    if (!bytes) {
        return std::unexpected(bytes.error().at("the exclusion list"));
    }
    try {
        return ExclusionReader(path).read(*bytes);
    } catch (const Failure& failure) {
        return std::unexpected(failure.error());
    }
}

void edit_exclusions(const std::function<void(ExclusionList&)>& change, const Path& path) {
    const Descriptor lock = lock_folder_of(path);
    ExclusionList list = or_throw(load_exclusions(path));
    change(list);
    // The file may be a symlink, as into a dotfiles folder. Replace its target, not the link.
    replace_file(std::filesystem::weakly_canonical(path), as_toml(list));
}

ExclusionWatch::ExclusionWatch(Path path)
    : path_(std::move(path)), stamp_(stamp_of(path_)), list_(or_throw(load_exclusions(path_))) {}

Result<ExclusionWatch::News> ExclusionWatch::check(Time now) {
    std::string stamp = stamp_of(path_);
    if (stamp == stamp_ && !in_doubt_since_) {
        return News::none;
    }
    Result<ExclusionList> list = load_exclusions(path_);
    if (!list || stamp.empty() || stamp != stamp_of(path_)) {
        in_doubt_since_ = in_doubt_since_.value_or(now);
        if (now - *in_doubt_since_ < editor_grace) {
            return News::in_doubt;
        }
    }
    if (!list) {
        return std::unexpected(list.error());
    }
    in_doubt_since_.reset();
    stamp_ = std::move(stamp);
    list_ = std::move(*list);
    return News::changed;
}

}  // namespace amble
