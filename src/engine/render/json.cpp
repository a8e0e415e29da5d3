#include "engine/render/json.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"

namespace amble::render {
namespace {

enum class Surrogate { none, high, low };

constexpr std::size_t escape_size = 6;

Surrogate surrogate_at(std::string_view text, std::size_t at) {
    const std::string_view escape = text.substr(std::min(at, text.size()), escape_size);
    if (escape.size() < escape_size || !starts_with_ignoring_case(escape, "\\ud") ||
        hex_value(escape[3]) < 8) {
        return Surrogate::none;
    }
    return hex_value(escape[3]) < 0xc ? Surrogate::high : Surrogate::low;
}

std::string without_lone_surrogates(std::string text) {
    for (std::size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
        const Surrogate first = surrogate_at(text, at);
        if (first == Surrogate::high && surrogate_at(text, at + escape_size) == Surrogate::low) {
            at += escape_size;
        } else if (first != Surrogate::none) {
            text.replace(at, escape_size, "\\ufffd");
        }
    }
    return text;
}

}  // namespace

Json parse_message(std::string_view text) {
    Json message = Json::parse(text, nullptr, false);
    if (message.is_discarded()) {
        const std::string mended = without_lone_surrogates(to_valid_utf8(text));
        message = Json::parse(std::string_view(mended), nullptr, false);
    }
    return message.is_discarded() ? Json() : std::move(message);
}

const Json& member(const Json& object, const char* name) {
    static const Json missing;
    const auto found = object.find(name);
    return found != object.end() ? *found : missing;
}

std::string_view text_at(const Json& object, const char* name) {
    const auto* text = member(object, name).get_ptr<const std::string*>();
    return text != nullptr ? *text : std::string_view();
}

int number_at(const Json& object, const char* name) {
    constexpr double limit = 2e9;
    const Json& number = member(object, name);
    return number.is_number() ? static_cast<int>(std::clamp(number.get<double>(), -limit, limit))
                              : 0;
}

bool flag_at(const Json& object, const char* name) {
    const Json& flag = member(object, name);
    return flag.is_boolean() && flag.get<bool>();
}

}  // namespace amble::render
