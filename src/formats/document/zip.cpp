#include "formats/document/zip.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include "base/handle.hpp"
#include "base/text.hpp"

namespace amble::document {
namespace {

/// Goes through the central directory, so that passing over an entry never unpacks it.
class ZipCursor {
public:
    explicit ZipCursor(std::string_view bytes) : archive_(archive_read_new()) {
        archive_read_support_format_zip_seekable(archive_.get());
        // Or libarchive would unpack the "__MACOSX" entries on its own.
        archive_read_set_format_option(archive_.get(), "zip", "mac-ext", nullptr);
        if (archive_read_open_memory(archive_.get(), bytes.data(), bytes.size()) != ARCHIVE_OK) {
            throw damaged();
        }
    }

    bool next() {
        const int status = archive_read_next_header(archive_.get(), &entry_);
        if (status < ARCHIVE_WARN) {
            throw damaged();
        }
        if (status != ARCHIVE_EOF && ++count_ > most_zip_entries) {
            throw too_large(
                fmt::format("it holds more than {}", counted(most_zip_entries, "file")));
        }
        return status != ARCHIVE_EOF;
    }

    std::string_view name() const {
        const char* name = archive_entry_pathname(entry_);
        return name != nullptr ? name : "";
    }

    /// Both formats allow only these two methods. Others can ask for gigabytes of dictionary.
    void require_readable() const {
        if (archive_entry_is_encrypted(entry_) != 0) {
            throw encrypted();
        }
        const std::string_view format = archive_format_name(archive_.get());
        if (!format.contains("(deflation)") && !format.contains("(uncompressed)")) {
            throw damaged();
        }
    }

    /// Empty at the entry's end.
    std::string_view read(std::string& buffer) {
        const la_ssize_t got = archive_read_data(archive_.get(), buffer.data(), buffer.size());
        if (got < 0) {
            throw damaged();
        }
        return {buffer.data(), static_cast<std::size_t>(got)};
    }

private:
    Handle<archive, archive_read_free> archive_;
    archive_entry* entry_ = nullptr;
    std::size_t count_ = 0;
};

}  // namespace

std::vector<std::string> Zip::names() const {
    std::vector<std::string> all;
    for (ZipCursor cursor(bytes_); cursor.next();) {
        all.emplace_back(cursor.name());
    }
    return all;
}

bool Zip::unpack(std::string_view name, const std::function<void(std::string_view)>& take) {
    ZipCursor cursor(bytes_);
    do {
        if (!cursor.next()) {
            return false;
        }
    } while (!equals_ignoring_case(cursor.name(), name));
    cursor.require_readable();
    // Large pieces, since expat scans an unfinished tag again with each one.
    std::string buffer(kibibytes(512).count, '\0');
    for (auto piece = cursor.read(buffer); !piece.empty(); piece = cursor.read(buffer)) {
        unpacked_ += size_of(piece);
        if (unpacked_ > most_unpacked) {
            throw too_large("it unpacks to more than " + format_bytes(most_unpacked));
        }
        take(piece);
    }
    return true;
}

}  // namespace amble::document
