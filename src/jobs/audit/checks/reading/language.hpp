#pragma once

#include <string>
#include <string_view>

namespace amble::audit {

/// Whether `tag` has the shape of a BCP 47 tag, with a language of two or three letters.
bool is_language_tag(std::string_view tag);

/// Completes "The code ...", or is empty if search engines know it: x-default, or an ISO 639
/// language, then perhaps a script, then perhaps an ISO 3166 region.
std::string hreflang_flaw(std::string_view code);

/// In lower case: the "pt" of "pt-BR".
std::string primary_language(std::string_view tag);

}  // namespace amble::audit
