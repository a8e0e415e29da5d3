#pragma once

#include <string_view>
#include <vector>

#include "formats/html/css.hpp"
#include "formats/url/url.hpp"

namespace amble::html {

/// The modules that JavaScript imports by a literal URL, with `import`, `import()` or `export
/// from`, and the files that it names with `new URL("...", import.meta.url)` or as the `src` of
/// what it gives to `document.write`. It runs nothing.
void find_imports(std::string_view script, const ReferenceSink& sink);

/// The modules that a `<script type="importmap">` names.
void find_mapped_modules(std::string_view import_map, const ReferenceSink& sink);

/// `find_imports` for the script at `url`. Each spelling is listed once.
std::vector<Url> read_script(std::string_view script, const Url& url);

}  // namespace amble::html
