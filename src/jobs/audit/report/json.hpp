#pragma once

#include <nlohmann/json.hpp>

#include "base/json_text.hpp"

// Only for the sources of this folder: the library is slow to compile.
namespace amble::audit {

using Json = nlohmann::json;

/// Leaves out an empty text, a zero and false, which most rows would repeat.
template <class Value>
void set_if_any(Json& object, const char* key, const Value& value) {
    if (value != Value{}) {
        object[key] = value;
    }
}

}  // namespace amble::audit
