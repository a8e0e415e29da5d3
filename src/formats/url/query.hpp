#pragma once

#include <string_view>
#include <vector>

#include "formats/url/url.hpp"

// What a URL's parameters, and its last words, say that it is for.
namespace amble {

struct Parameter {
    /// As written.
    std::string_view name;
    std::string_view value;
};

std::vector<Parameter> parameters_of(const Url& url);

/// Whether `word` is in a list of lower-case words with a space before and after each.
bool is_listed(std::string_view word, std::string_view list);

/// Without the parameters that only track a visitor or name a session. The rest stay as they are.
Url without_tracking(Url url);

/// Whether asking for it would run a site's search.
bool is_search(const Url& url);
/// Whether asking for it would do something, such as log out or add to a cart.
bool is_action(const Url& url);

}  // namespace amble
