#pragma once

#include <string>
#include <string_view>

namespace amble {

/// The parts of a report that is one file and works offline.
struct StandalonePage {
    std::string_view title;   ///< Plain text.
    std::string_view body;    ///< Markup.
    std::string_view style;   ///< Follows web/base.css.
    std::string_view script;  ///< Ours, never a site's. It runs as a module, after parsing.
    std::string_view json;    ///< For the script, in the element with the id "data".
};

/// The whole document. Its Content-Security-Policy names the one style sheet and script by their
/// hashes and allows nothing else: no `style` attribute, no event handler attribute, no request,
/// and no images but `data:` ones.
std::string render_page(const StandalonePage& page);

/// web/base.css, the look that every page shares.
std::string_view base_style();

}  // namespace amble
