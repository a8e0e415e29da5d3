#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace amble::warc {

/// Appends the pieces to `output` as one gzip member. From the first piece that is already
/// compressed, the rest are stored without compression.
void append_gzip_member(std::string& output, std::initializer_list<std::string_view> pieces);

}  // namespace amble::warc
