#include "store/archives.hpp"

#include <fmt/core.h>

#include "archive/records.hpp"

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

}  // namespace

std::vector<std::string> Archives::repair() {
    std::vector<std::string> warnings;
    for (auto rows = database_.query("SELECT name, size FROM archives"); rows.next();) {
        const Path path = workspace_ / rows.get<std::string>(0);
        const auto committed = rows.get<Bytes>(1);
        // A file that is gone was moved to other storage, or pruned.
        std::error_code gone;
        const Bytes actual{fs::file_size(path, gone)};
        if (!gone && (actual > committed || committed.count == 0)) {
            cut_to(path, committed);
        } else if (!gone && actual < committed) {
            warnings.push_back(fmt::format("{} has lost its last {}; restore it from a backup",
                                           path.string(), format_bytes(committed - actual)));
        }
    }
    return warnings;
}

void Archives::describe(std::vector<Header> warcinfo, Bytes rotate_at) {
    warcinfo_ = std::move(warcinfo);
    rotate_at_ = rotate_at;
}

void Archives::name_new_file(Time now) {
    prepare_commit();
    file_.reset();
    current_ = database_.value<ArchiveId>("SELECT coalesce(max(id), 0) + 1 FROM archives");
    std::string name;
    // A name that some other file has must not be claimed, or `repair` would cut that file.
    for (Time stamp = now; name.empty() || fs::exists(workspace_ / name); stamp += 1s) {
        name = fmt::format("warc/amble-{}-{:05}.warc.gz", format_time(stamp, "%Y%m%d%H%M%S"),
                           current_.value);
    }
    database_.run("INSERT INTO archives VALUES (?, ?, 0)", current_, name);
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
        database_.run("UPDATE archives SET size = ?1 WHERE id = ?2 AND size != ?1", file_->size(),
                      current_);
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

PlaceColumns::PlaceColumns(const std::optional<ArchivePlace>& place) {
    if (place) {
        archive = place->archive;
        offset = place->offset;
        size = place->size;
    }
}

std::optional<ArchivePlace> archive_place_at(const sql::Query& row, int column) {
    if (row.is_null(column)) {
        return std::nullopt;
    }
    return ArchivePlace{row.get<ArchiveId>(column), row.get<Bytes>(column + 1),
                        row.get<Bytes>(column + 2)};
}

}  // namespace amble
