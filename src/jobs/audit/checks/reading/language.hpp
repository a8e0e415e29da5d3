#pragma once

#include <string>
#include <string_view>

namespace amble::audit {

/// Whether `tag` has the shape of a BCP 47 tag, with a language of two or three letters.
bool is_language_tag(std::string_view tag);

/// Completes "The code ...", or is empty if it is well formed: x-default, or an ISO 639
/// language, then perhaps a script, then perhaps an ISO 3166 region.
std::string hreflang_flaw(std::string_view code);

/// The same for a code without a flaw that Google does not support all the same.
std::string_view why_unsupported(std::string_view code);

/// In lower case: the "pt" of "pt-BR".
std::string primary_language(std::string_view tag);

}  // namespace amble::audit
