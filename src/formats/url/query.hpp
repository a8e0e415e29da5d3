#pragma once

#include <string_view>
#include <vector>

#include "formats/url/url.hpp"

// Classifies URLs by their query parameters and last path segments: tracking, search, action.
namespace amble {

struct Parameter {
    /// As written.
    std::string_view name;
    std::string_view value;
};

std::vector<Parameter> parameters_of(const Url& url);

/// Whether its value says what to do or show, as in "action=history".
bool names_a_verb(const Parameter& parameter);

/// Removes tracking and session parameters, and leaves the others unchanged.
Url without_tracking(Url url);

/// Whether requesting the URL would run the site's search.
bool is_search(const Url& url);
/// Whether requesting the URL would have a side effect, such as logging out or adding to a cart.
bool is_action(const Url& url);

}  // namespace amble
