#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/file.hpp"

// What `amble init` writes. The functions that write throw `Failure`, and then change nothing.
namespace amble::setup {

/// By key. An empty value removes its key.
using KeyValues = std::map<std::string, std::string>;

/// A TOML document with these top-level keys set, and all else as it was, comments too.
std::string with_keys(std::string_view document, const KeyValues& values);

/// Makes the file, for its owner alone, or else keeps its mode and any symbolic link to it.
void save_keys(const Path& file, const KeyValues& values);

/// Makes an Ed25519 key that only its owner can read. It never replaces a file.
void save_new_key(const Path& file);

}  // namespace amble::setup
