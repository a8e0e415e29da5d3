#pragma once

#include <map>
#include <string>

#include "base/serve/local_server.hpp"
#include "base/time.hpp"

// What the demo's site serves. It is written in web/demo, whose pages.txt describes the format.
namespace amble::demo {

/// One version of the site.
struct Edition {
    /// From 1.
    int number = 1;
    Time first_published_at;
    Time published_at;
};

/// By path, with the sitemap.
std::map<std::string, serve::Response> contents_of(const Edition& edition,
                                                   const std::string& origin);

}  // namespace amble::demo
