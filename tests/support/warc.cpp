#include "support/warc.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "support/files.hpp"

namespace amble::test {
namespace {

void take(std::string_view& text, std::string_view wanted) {
    if (!text.starts_with(wanted)) {
        throw std::runtime_error("a WARC record is malformed at " + in_quotes(text));
    }
    text.remove_prefix(wanted.size());
}

WarcRecord take_record(std::string_view& text) {
    WarcRecord record;
    take(text, "WARC/1.1\r\n");
    while (!text.starts_with("\r\n")) {
        const std::string_view line = text.substr(0, text.find("\r\n"));
        const auto [name, value] = split_once(line, ':');
        record.fields.emplace(name, trim(value));
        text.remove_prefix(line.size());
        take(text, "\r\n");
    }
    take(text, "\r\n");
    record.block = text.substr(0, std::stoul(record.fields.at("Content-Length")));
    text.remove_prefix(record.block.size());
    take(text, "\r\n\r\n");
    return record;
}

}  // namespace

std::vector<WarcRecord> parse_warc(std::string_view gzipped) {
    const std::string plain = gunzip(gzipped);
    std::vector<WarcRecord> records;
    for (std::string_view rest = plain; !rest.empty();) {
        records.push_back(take_record(rest));
    }
    return records;
}

std::vector<Path> warc_files(const Path& folder) {
    std::vector<Path> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        if (entry.path().string().ends_with(".warc.gz")) {
            files.push_back(entry.path());
        }
    }
    std::ranges::sort(files);
    return files;
}

std::map<std::string, WarcRecord> archived(const Path& folder, std::string_view type) {
    std::map<std::string, WarcRecord> records;
    for (const Path& file : warc_files(folder)) {
        for (WarcRecord& record : parse_warc(or_throw(read_file(file)))) {
            if (record.fields.at("WARC-Type") == type) {
                records[record.fields["WARC-Target-URI"]] = record;
            }
        }
    }
    return records;
}

}  // namespace amble::test
