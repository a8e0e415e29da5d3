#include "base/markup/page.hpp"

#include <fmt/core.h>
#include <openssl/sha.h>

#include "base/markup/base64.hpp"
#include "base/markup/escape.hpp"
#include "embedded/base_css.hpp"
#include "embedded/page_html.hpp"

namespace amble {
namespace {

/// How a Content-Security-Policy names an inline style sheet or script.
std::string hash_source(std::string_view text) {
    std::string hash(SHA256_DIGEST_LENGTH, '\0');
    SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(),
           reinterpret_cast<unsigned char*>(hash.data()));
    return fmt::format("'sha256-{}'", encode_base64(hash));
}

/// A browser hashes the text as parsed, which has no CR, though a checkout's files may.
std::string as_parsed(std::string text) {
    std::erase(text, '\r');
    return text;
}

}  // namespace

std::string_view base_style() {
    return embedded::base_css;
}

std::string render_page(const StandalonePage& page) {
    const std::string style = as_parsed(fmt::format("{}\n{}", base_style(), page.style));
    const std::string script = as_parsed(std::string(page.script));
    return fmt::format(fmt::runtime(embedded::page_html),
                       fmt::arg("title", escape_markup(page.title)), fmt::arg("style", style),
                       fmt::arg("style_hash", hash_source(style)), fmt::arg("script", script),
                       fmt::arg("script_hash", hash_source(script)), fmt::arg("body", page.body),
                       fmt::arg("json", page.json.empty() ? "null" : json_for_script(page.json)));
}

}  // namespace amble
