#pragma once

#include <span>
#include <string_view>

namespace amble::html {

/// One of the Encoding Standard's encodings. There is one object for each, so addresses compare.
struct Encoding {
    std::string_view name;
    /// With a space between each.
    std::string_view labels;
    /// The ICU converter nearest to the standard's, where that goes by another name.
    const char* converter = nullptr;

    bool is_utf16() const { return name.starts_with("UTF-16"); }
    /// Whether text that has only ASCII bytes always decodes to itself.
    bool keeps_ascii() const {
        return !is_utf16() && name != "ISO-2022-JP" && name != "replacement";
    }
};

std::span<const Encoding> all_encodings();
const Encoding& utf8();
const Encoding& windows_1252();

/// Null if `label` is unknown. Case and surrounding white space do not matter.
const Encoding* encoding_labelled(std::string_view label);

}  // namespace amble::html
