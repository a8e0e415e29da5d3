#pragma once

#include <string>

#include "base/time.hpp"
#include "formats/metadata/metadata.hpp"
#include "formats/robots/usage_preferences.hpp"

namespace amble {

/// A row of the `text` table. docs/results.md says what each field means.
struct TextRow {
    std::string url;
    Time fetched_at;
    std::string title;
    std::string language;
    std::string declared_language;
    bool truncated = false;
    robots::UsagePreferences preferences;
    std::string text;
    metadata::Metadata metadata;
    std::string content_type;
    std::string digest;
    std::string error;
    std::string markdown;
};

}  // namespace amble
