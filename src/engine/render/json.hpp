#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>

// Reading the browser's messages. A missing member or one of another type reads as empty, because
// the protocol changes between versions and a page has a say in much of it.
namespace amble::render {

using Json = nlohmann::json;

/// Null if `text` is no JSON. Half a surrogate pair, which JavaScript allows, becomes U+FFFD.
Json parse_message(std::string_view text);

const Json& member(const Json& object, const char* name);
std::string_view text_at(const Json& object, const char* name);
int number_at(const Json& object, const char* name);
bool flag_at(const Json& object, const char* name);

}  // namespace amble::render
