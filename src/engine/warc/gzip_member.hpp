#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace amble::warc {

/// Compresses the pieces into one gzip member at the end of `output`. A piece that is compressed
/// already is only copied, as are any that follow it.
void append_gzip_member(std::string& output, std::initializer_list<std::string_view> pieces);

}  // namespace amble::warc
