#include "results/export/zip_writer.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

namespace amble::replay {

ZipWriter::ZipWriter(Sink sink, Time now)
    : sink_(std::move(sink)), now_(now), zip_(archive_write_new()) {
    check(zip_ && archive_write_set_format_zip(zip_.get()) == ARCHIVE_OK &&
          archive_write_zip_set_compression_store(zip_.get()) == ARCHIVE_OK &&
          archive_write_set_bytes_per_block(zip_.get(), 0) == ARCHIVE_OK &&
          archive_write_open(zip_.get(), this, nullptr, pass_on, nullptr) == ARCHIVE_OK);
}

ZipWriter::~ZipWriter() {
    // Closing writes the directory, which would make an unfinished file look whole.
    sink_ = [](std::string_view /*data*/) {};
}

void ZipWriter::release(archive* zip) {
    archive_write_free(zip);
}

ssize_t ZipWriter::pass_on(archive* /*zip*/, void* self, const void* data, std::size_t size) {
    auto& writer = *static_cast<ZipWriter*>(self);
    try {
        writer.sink_({static_cast<const char*>(data), size});
        return static_cast<ssize_t>(size);
    } catch (...) {
        writer.thrown_ = std::current_exception();
        return -1;
    }
}

void ZipWriter::check(bool succeeded) const {
    if (thrown_) {
        std::rethrow_exception(thrown_);
    }
    if (!succeeded) {
        const char* cause = zip_ ? archive_error_string(zip_.get()) : nullptr;
        throw Failure(cannot_do(fmt::format("cannot write a ZIP file: {}", cause ? cause : "")));
    }
}

void ZipWriter::begin_member(const std::string& name, Bytes size) {
    const Handle<archive_entry, archive_entry_free> entry(archive_entry_new());
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(size.count));
    archive_entry_set_mode(entry.get(), S_IFREG | 0644);
    archive_entry_set_mtime(entry.get(), std::chrono::system_clock::to_time_t(now_), 0);
    check(archive_write_header(zip_.get(), entry.get()) == ARCHIVE_OK);
}

void ZipWriter::write(std::string_view data) {
    check(archive_write_data(zip_.get(), data.data(), data.size()) == std::ssize(data));
}

void ZipWriter::finish() {
    check(archive_write_close(zip_.get()) == ARCHIVE_OK);
}

}  // namespace amble::replay
