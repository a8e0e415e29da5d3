#pragma once

#include <optional>
#include <string>

#include "app/cli/command.hpp"
#include "engine/loop/standalone_fetch.hpp"

// The FILE|URL argument of the commands that look at one document.
namespace amble::cli {

/// `own` first, then the flags that say how a URL is fetched.
OptionGroups with_fetch_options(std::vector<const Option*> own);

/// Nothing unless it starts with http:// or https://, so that a mistyped file is never looked up.
std::optional<Url> as_url(std::string_view argument);

/// The settings for fetching `url`, under the `site` profile.
Settings settings_for(const Invocation& invocation, const std::string& url);

/// Reads the file, or fetches the URL through the gate. `most` replaces the cap on its body. Throws
/// `Failure`.
Document read_source(const Invocation& invocation, const std::string& argument,
                     std::optional<Bytes> most = {});

}  // namespace amble::cli
