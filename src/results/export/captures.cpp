#include "results/export/captures.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace amble::replay {
namespace {

/// Nothing at the end.
std::optional<warc::Record> next_record(warc::RecordReader& reader, const FileStart& archive) {
    while (!reader.is_at_end()) {
        if (auto record = reader.read()) {
            return record;
        }
        const Bytes at = reader.position();
        const auto known = std::ranges::find_if(
            archive.damage, [at](const warc::Span& span) { return span.holds(at); });
        if (known == archive.damage.end()) {
            throw Failure(cannot_do(fmt::format("{} is damaged at byte {}", archive.path.string(),
                                                format_count(at.count)),
                                    "restore it from a backup, or run `amble fsck --repair`"));
        }
        reader.move_to(known->end());
    }
    return std::nullopt;
}

}  // namespace

std::vector<FileStart> committed_archives(Workspace& workspace,
                                          std::vector<std::string>& warnings) {
    std::vector<FileStart> archives;
    for (const auto& [id, name, size] : load_archives(workspace.database())) {
        if (size == Bytes()) {
            continue;
        }
        const Path path = workspace.folder() / name;
        if (std::error_code gone; exists(path, gone)) {
            FileStart& archive =
                archives.emplace_back(FileStart{path, size, workspace.archives().damage_in(id)});
            if (!archive.damage.empty() && archive.damage.back().end() >= archive.size) {
                archive.size = archive.damage.back().offset;
            }
        } else {
            warnings.push_back(fmt::format("{} is gone, and is left out", path.string()));
        }
    }
    return archives;
}

void read_capture(const Path& archive, warc::Span span,
                  const std::function<void(const Capture&)>& visit) {
    if (auto record = warc::RecordReader(archive, span).read()) {
        std::string_view payload = record->block;
        ResponseHead http = warc::take_http_head(payload);
        visit({std::move(record->fields), std::move(http), payload, "GET", "", span.offset,
               span.size});
    }
}

void each_capture(const FileStart& archive, const std::function<void(const Capture&)>& visit) {
    warc::RecordReader reader(archive.path, {{}, archive.size});
    for (auto record = next_record(reader, archive); record;) {
        auto following = next_record(reader, archive);
        if (record->type() == "response" || record->type() == "revisit") {
            const bool has_request = following && following->type() == "request" &&
                                     following->span.offset == record->span.end();
            std::string_view payload = record->block;
            ResponseHead http = warc::take_http_head(payload);
            visit({std::move(record->fields), std::move(http), payload,
                   std::string(has_request ? split_once(following->block, ' ').first : "GET"),
                   has_request ? std::string_view(following->block) : "", record->span.offset,
                   record->span.size});
        }
        record = std::move(following);
    }
}

}  // namespace amble::replay
