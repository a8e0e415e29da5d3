#include "engine/loop/task.hpp"

#include <fmt/core.h>

namespace amble {

std::string Refusal::explain(std::string_view url) const {
    return kind == Kind::disallowed ? fmt::format("robots.txt disallows {} ({})", url, detail)
                                    : detail;
}

void Task::move_on_to(Url target) {
    request_.url = std::move(target);
    ++request_.redirects;
    request_.earlier_tries = 0;
    request_.headers.clear();
    request_.stored.reset();
    redirected(request_);
}

}  // namespace amble
