#pragma once

#include <string>
#include <string_view>

#include "engine/gate/pace.hpp"
#include "engine/loop/task.hpp"

// The gate's decisions, in words.
namespace amble {

/// Such as "example.com's Crawl-delay (8 s more)".
std::string explain_wait(std::string_view site, const Pace& pace, Time now);

/// `last_words` come from `last_words_of`.
std::string explain_leaving(LeaveReason why, const Pace& pace, std::string_view last_words,
                            Time now);

/// The outcome, and the start of the page's text.
std::string last_words_of(const Url& url, const Reply& reply);

}  // namespace amble
