#include "engine/store/archives.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "engine/store/workspace_files.hpp"
#include "engine/warc/records.hpp"

namespace amble {
namespace {

namespace fs = std::filesystem;

void cut_to(const Path& path, Bytes length) {
    std::error_code error;
    if (length.count == 0) {
        fs::remove(path, error);
    } else {
        fs::resize_file(path, length.count, error);
    }
    if (error) {
        throw Failure(system_error("repair " + path.string(), error.value()));
    }
}

/// Whether some request in that part of the file was sent after more than `commits` commits.
bool was_written_after(const Path& path, warc::Span part, std::int64_t commits) {
    for (warc::RecordReader reader(path, part); !reader.is_at_end();) {
        if (const auto record = reader.read(); !record) {
            reader.skip_damage();
        } else if (record->notes().number(warc::note::commits).value_or(0) > commits) {
            return true;
        }
    }
    return false;
}

std::string damage_fact(ArchiveId archive) {
    return fmt::format("damage_in_archive_{}", archive.value);
}

}  // namespace

void describe_place(sql::Columns& column, ArchivePlace& place) {
    column("archive", place.archive);
    column("offset", place.offset);
    column("size", place.size);
}

const sql::Table<ArchiveRow> archives_table("archives", [](sql::Columns& column, ArchiveRow& file) {
    column("id", file.id);
    column("name", file.name);
    column("size", file.size);
});

std::vector<ArchiveRow> load_archives(sql::Database& database) {
    return archives_table.all(database, "SELECT {columns} FROM archives ORDER BY id");
}

ArchiveId next_archive_id(sql::Database& database) {
    return database.value<ArchiveId>("SELECT coalesce(max(id), 0) + 1 FROM archives");
}

void set_archive_size(sql::Database& database, ArchiveId archive, Bytes size) {
    database.run("UPDATE archives SET size = $1 WHERE id = $2 AND size != $1", size, archive);
}

std::optional<ArchiveId> id_in_name(const Path& archive) {
    const std::string name = archive.filename();
    const std::vector<std::string_view> parts = split(name, "-.");
    const bool is_ours = parts.size() == 5 && name.starts_with("amble-") &&
                         name.ends_with(".warc.gz") && parts[2].size() < 12;
    const auto number = is_ours ? parse_unsigned(parts[2]) : std::nullopt;
    return number ? std::optional(ArchiveId{static_cast<std::int64_t>(*number)}) : std::nullopt;
}

std::vector<Path> find_archives(const Path& workspace) {
    std::vector<Path> names;
    std::error_code none;
    for (const auto& entry :
         fs::recursive_directory_iterator(workspace / workspace_file::archives,
                                          fs::directory_options::skip_permission_denied, none)) {
        if (id_in_name(entry.path()) && entry.is_regular_file(none)) {
            names.push_back(entry.path().lexically_relative(workspace));
        }
    }
    std::ranges::sort(names, {},
                      [](const Path& name) { return std::pair(id_in_name(name), name); });
    return names;
}

std::optional<Path> Archives::ahead_of_database(std::int64_t commits) const {
    const auto newest = database_.value<ArchiveId>("SELECT max(id) FROM archives");
    std::error_code gone;
    for (const auto& [id, name, committed] : load_archives(database_)) {
        Path path = workspace_ / name;
        const Bytes actual{fs::file_size(path, gone)};
        if (gone || actual <= committed) {
            continue;
        }
        // Only the newest file can have been open. One of length 0 is waiting to be deleted.
        const bool may_have_a_tail = id == newest || committed.count == 0;
        const auto last_in_use = database_.value<std::optional<Bytes>>(
            "SELECT offset FROM requests WHERE archive = ? ORDER BY id DESC LIMIT 1", id);
        if (last_in_use >= committed || was_written_after(path, {committed, actual - committed},
                                                          may_have_a_tail ? commits : 0)) {
            return path;
        }
    }
    for (const Path& name : find_archives(workspace_)) {
        Path path = workspace_ / name;
        if (id_in_name(name) > newest &&
            was_written_after(path, {{}, Bytes{fs::file_size(path)}}, commits)) {
            return path;
        }
    }
    return std::nullopt;
}

std::vector<warc::Span> Archives::damage_in(ArchiveId archive) const {
    const auto text = database_.value<std::string>("SELECT value FROM facts WHERE name = ?",
                                                   damage_fact(archive));
    std::vector<warc::Span> damage;
    for (const std::string_view span : split(text, " ")) {
        const auto [offset, size] = split_once(span, '+');
        damage.push_back(
            {{parse_unsigned(offset).value_or(0)}, {parse_unsigned(size).value_or(0)}});
    }
    return damage;
}

void Archives::set_damage(ArchiveId archive, const std::vector<warc::Span>& damage) {
    std::string text;
    for (const warc::Span& span : damage) {
        text += fmt::format("{}+{} ", span.offset.count, span.size.count);
    }
    database_.run("INSERT OR REPLACE INTO facts VALUES (?, ?)", damage_fact(archive), text);
}

std::vector<std::string> Archives::repair() {
    std::vector<std::string> warnings;
    for (const auto& [id, name, committed] : load_archives(database_)) {
        const Path path = workspace_ / name;
        // A file that is gone was moved to other storage, or pruned.
        std::error_code gone;
        const Bytes actual{fs::file_size(path, gone)};
        if (!gone && (actual > committed || committed.count == 0)) {
            cut_to(path, committed);
        } else if (!gone && actual < committed &&
                   std::ranges::none_of(
                       damage_in(id), [&](const warc::Span& span) { return span.holds(actual); })) {
            warnings.push_back(fmt::format(
                "{} has lost its last {}; restore it from a backup, or run `amble fsck --repair`",
                path.string(), format_bytes(committed - actual)));
        }
    }
    return warnings;
}

void Archives::describe(std::vector<Header> warcinfo, Bytes rotate_at) {
    warcinfo_ = std::move(warcinfo);
    if (std::ranges::count(warcinfo_, warc::info::job, &Header::name) == 0) {
        warcinfo_.push_back(
            {std::string(warc::info::job),
             database_.value<std::string>("SELECT value FROM facts WHERE name = 'job'")});
    }
    rotate_at_ = rotate_at;
}

void Archives::name_new_file(Time now) {
    prepare_commit();
    file_.reset();
    current_ = next_archive_id(database_);
    std::string name;
    // A name that some other file has must not be claimed, or `repair` would cut that file.
    for (Time stamp = now; name.empty() || fs::exists(workspace_ / name); stamp += 1s) {
        name = fmt::format("{}/amble-{}-{:05}.warc.gz", workspace_file::archives,
                           format_time(stamp, "%Y%m%d%H%M%S"), current_.value);
    }
    archives_table.add(database_, {current_, name});
}

void Archives::open_new_file(Time now) {
    const Path path = path_of(current_);
    std::error_code reported_on_opening;
    fs::create_directories(path.parent_path(), reported_on_opening);
    file_.emplace(path);
    file_->append(warc::warcinfo_record(path.filename().string(), now, warcinfo_));
}

ArchivePlace Archives::append(std::string_view members) {
    return {current_, file_.value().append(members), size_of(members)};
}

void Archives::prepare_commit() {
    if (file_) {
        file_->sync();
        set_archive_size(database_, current_, file_->size());
    }
}

Result<warc::StoredResponse> Archives::read(const ArchivePlace& place) {
    if (file_ && place.archive == current_) {
        file_->flush();
    }
    return warc::read_response(path_of(place.archive), place.offset, place.size);
}

Path Archives::path_of(ArchiveId archive) const {
    return workspace_ /
           database_.value<std::string>("SELECT name FROM archives WHERE id = ?", archive);
}

Bytes Archives::total_size() const {
    return database_.value<Bytes>("SELECT sum(size) FROM archives");
}

std::optional<ArchivePlace> archive_place_at(const sql::Query& row, int column) {
    if (row.is_null(column)) {
        return std::nullopt;
    }
    return ArchivePlace{row.get<ArchiveId>(column), row.get<Bytes>(column + 1),
                        row.get<Bytes>(column + 2)};
}

}  // namespace amble
