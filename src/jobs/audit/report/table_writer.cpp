#include "jobs/audit/report/table_writer.hpp"

#include <fmt/core.h>

#include "base/markup/base64.hpp"
#include "base/markup/escape.hpp"
#include "engine/warc/gzip_member.hpp"

namespace amble::audit {
namespace {

constexpr Bytes element_size = kilobytes(500);
constexpr Bytes most_plain = kilobytes(500);

}  // namespace

void TableWriter::begin(std::string_view name) {
    write_element();
    name_ = name;
}

void TableWriter::add(std::string_view json) {
    rows_ += rows_.empty() ? '[' : ',';
    rows_ += json;
    if (size_of(rows_) >= element_size) {
        write_element();
    }
}

void TableWriter::finish() {
    write_element();
    sink_("<template id=\"end\"></template>\n");
}

void TableWriter::write_element() {
    if (rows_.empty()) {
        return;
    }
    rows_ += ']';
    const bool is_plain = plain_ + size_of(rows_) <= most_plain;
    sink_(fmt::format(R"(<script type="application/{}" data-table="{}">)",
                      is_plain ? "json" : "gzip", name_));
    if (is_plain) {
        plain_ += size_of(rows_);
        sink_(json_for_script(rows_));
    } else {
        std::string packed;
        warc::append_gzip_member(packed, {rows_});
        sink_(encode_base64(packed));
    }
    sink_("</script>\n");
    rows_.clear();
}

}  // namespace amble::audit
