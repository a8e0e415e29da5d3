#include "formats/url/url.hpp"

#include <algorithm>
#include <utility>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "formats/url/percent.hpp"

namespace amble {

std::string normal_href(std::string_view href) {
    std::string normal(href);
    if (const std::size_t first = href.find('%'); first != std::string_view::npos) {
        normalize_escapes(normal, first);
    }
    return normal;
}

Url Url::without_credentials() && {
    drop_credentials();
    return std::move(*this);
}

Url Url::normalized() const& {
    return Url(*this).normalized();
}

Url Url::normalized() && {
    drop_credentials();
    // Decoding cannot create a dot segment, because the parser already reads "%2e" as a dot.
    if (target().contains('%')) {
        normalize_escapes(href_, path_start_);
        path_end_ =
            static_cast<std::uint32_t>(std::min(href_.find('?', path_start_), href_.size()));
    }
    return std::move(*this);
}

std::string_view Url::username() const {
    return split_once(credentials(), ':').first;
}

std::string_view Url::password() const {
    return split_once(credentials(), ':').second;
}

std::uint16_t Url::port() const {
    if (host_end_ == path_start_) {
        return is_https() ? 443 : 80;
    }
    return static_cast<std::uint16_t>(*parse_unsigned(between(host_end_ + 1, path_start_)));
}

std::string Url::origin() const {
    if (host_start_ <= scheme_prefix().size()) {
        return href_.substr(0, path_start_);
    }
    return std::string(scheme_prefix()).append(authority());
}

std::optional<std::string_view> Url::query() const {
    if (path_end_ == href_.size()) {
        return std::nullopt;
    }
    return between(path_end_ + 1, href_.size());
}

std::string_view Url::credentials() const {
    const std::size_t start = scheme_prefix().size();
    return host_start_ > start ? between(start, host_start_ - 1) : std::string_view();
}

void Url::drop_credentials() {
    const auto start = static_cast<std::uint32_t>(scheme_prefix().size());
    if (host_start_ <= start) {
        return;
    }
    const std::uint32_t size = host_start_ - start;
    href_.erase(start, size);
    host_start_ -= size;
    host_end_ -= size;
    path_start_ -= size;
    path_end_ -= size;
}

}  // namespace amble
