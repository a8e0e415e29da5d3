// The input is a file. It is also packed as the XML of a DOCX and of an ODT file, since a fuzzer
// cannot get changes past a ZIP file's checksums.

#include <archive.h>
#include <archive_entry.h>

#include <initializer_list>
#include <string>

#include "base/handle.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/document/document.hpp"
#include "targets/target.hpp"

namespace amble::fuzz {
namespace {

std::string packed_as(std::initializer_list<const char*> names, std::string_view contents) {
    std::string bytes;
    const Handle<archive, archive_write_free> zip(archive_write_new());
    archive_write_set_format_zip(zip.get());
    archive_write_zip_set_compression_store(zip.get());
    archive_write_set_bytes_in_last_block(zip.get(), 1);
    const auto take = [](archive*, void* to, const void* data, std::size_t size) {
        static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
        return static_cast<la_ssize_t>(size);
    };
    archive_write_open(zip.get(), &bytes, nullptr, take, nullptr);
    for (const char* name : names) {
        const Handle<archive_entry, archive_entry_free> entry(archive_entry_new());
        archive_entry_set_pathname(entry.get(), name);
        archive_entry_set_filetype(entry.get(), AE_IFREG);
        archive_write_header(zip.get(), entry.get());
        archive_write_data(zip.get(), contents.data(), contents.size());
    }
    archive_write_close(zip.get());
    return bytes;
}

void check_document(std::string_view bytes, std::string_view content_type) {
    if (document::kind_of(bytes, content_type) == document::Kind::pdf) {
        return;
    }
    const document::Contents contents = document::read(bytes, content_type);
    expect(is_valid_utf8(contents.text) && !contents.text.ends_with('\n'));
    expect_printable(contents.title + contents.author + contents.date);
    for (const document::Block& block : contents.blocks) {
        expect(!trim(block.text).empty() && contents.text.contains(block.text));
        expect((block.level == 0) == (block.role == document::Block::Role::paragraph));
        expect(block.role != document::Block::Role::table_row || !block.text.contains('\n'));
    }
    if (contents.problem) {
        expect(contents.text.empty() && !contents.problem->message.empty());
        expect_printable(contents.problem->message);
    }
}

}  // namespace

void fuzz_documents(std::string_view input) {
    check_document(input, "");
    check_document(packed_as({"word/document.xml", "word/styles.xml", "docProps/core.xml"}, input),
                   "");
    check_document(packed_as({"content.xml", "meta.xml"}, input),
                   document::media_type_of(document::Kind::odt));
}

}  // namespace amble::fuzz
