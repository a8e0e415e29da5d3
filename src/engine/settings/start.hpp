#pragma once

#include <string>
#include <vector>

#include "base/error.hpp"
#include "formats/url/url.hpp"

namespace amble {

/// A place where the user asked a job to start.
struct Start {
    /// Without credentials. If no scheme was given, it has https.
    Url url;
    bool is_bare = false;
    /// On the command line or in the config file, as opposed to in a seed file.
    bool is_named = false;
    /// "USER:PASSWORD", if the URL held them.
    std::string credentials;

    static Result<Start> parse(std::string_view text);

    /// What `parse` reads back, without credentials.
    std::string to_string() const;
    /// The URLs to try in turn. For a bare name: https, then www, then http.
    std::vector<Url> candidates() const;
};

}  // namespace amble
