#pragma once

#include "tools/about/conduct.hpp"
#include "tools/about/document.hpp"

// A job's conduct in plain words, for the public page and for notices.
namespace amble::about {

Points what_it_fetches(const Conduct& conduct);
Points what_it_never_does(const Conduct& conduct);
Points when_it_comes(const Conduct& conduct);

/// One sentence, the first of `how_fast_it_goes`.
Prose pace_of(const Policy& policy);
Points how_fast_it_goes(const Conduct& conduct);
Points how_it_backs_off(const Policy& policy);
Points how_it_reads_robots(const Conduct& conduct);

}  // namespace amble::about
