#include "engine/page/variation.hpp"

#include <algorithm>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace amble {
namespace {

std::string_view header_as_sent(const Request& request, std::string_view name) {
    const auto found = std::ranges::find_if(request.headers, [name](const Header& one) {
        return equals_ignoring_case(one.name, name);
    });
    if (found != request.headers.end()) {
        return found->value;
    }
    if (name == "accept") {
        return request.accept;
    }
    return name == "referer" ? request.referrer : std::string_view();
}

}  // namespace

std::optional<Variation> Variation::of(const Request& request, const ResponseHead& head) {
    Variation variation;
    for (const std::string_view line : head.find_all("Vary")) {
        for (const std::string_view word : split(line, ",")) {
            std::string name = lowercase(word);
            if (name != "accept-encoding" && name != "user-agent" && name != "*") {
                variation.names_.push_back(std::move(name));
            }
        }
    }
    variation.selection_ = variation.selection_of(request);
    return variation.names_.empty() ? std::nullopt : std::optional(std::move(variation));
}

std::uint64_t Variation::selection_of(const Request& request) const {
    std::string values;
    for (const std::string& name : names_) {
        values.append(header_as_sent(request, name)).push_back('\n');
    }
    return hash64(values);
}

}  // namespace amble
