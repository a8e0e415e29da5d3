#include "formats/html/loaded_files.hpp"

#include "base/text.hpp"
#include "base/word_list.hpp"
#include "formats/html/css.hpp"
#include "formats/html/script_imports.hpp"
#include "formats/url/query.hpp"
#include "formats/url/suffix.hpp"

namespace amble::html {

std::vector<Url> files_loaded_by(std::string_view content, std::string_view media_type,
                                 const Url& url) {
    const bool is_vague = media_type.empty() || media_type == "text/plain" ||
                          media_type == "application/octet-stream";
    const std::string_view suffix = is_vague ? suffix_of(url) : "";
    if (media_type == "text/css" || equals_ignoring_case(suffix, "css")) {
        return read_stylesheet(content, url);
    }
    const bool is_script = media_type.ends_with("javascript") || media_type.ends_with("ecmascript");
    return is_script || is_listed(suffix, " js mjs ") ? read_script(content, url)
                                                      : std::vector<Url>();
}

}  // namespace amble::html
