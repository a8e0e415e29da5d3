// The input is an HTTP response: its head, an empty line, and a body.

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "engine/net/content_encoding.hpp"
#include "engine/net/http.hpp"
#include "formats/html/media_type.hpp"
#include "formats/html/refresh.hpp"
#include "formats/robots/directives.hpp"
#include "formats/robots/usage_preferences.hpp"
#include "jobs/audit/checks/examine.hpp"
#include "targets/target.hpp"

namespace amble::fuzz {
namespace {

/// Any value goes to the reader of every field.
void check_field_value(std::string_view value) {
    const std::string type = html::media_type(value);
    expect(type == lowercase(type) && html::media_type(type) == type);
    html::charset_parameter(value);
    expect(value.contains(html::refresh_target(value).value_or("")));
    robots::parse_usage(value);

    robots::Directives once;
    once.add_header(value, "amble");
    robots::Directives twice = once;
    twice.add_header(value, "amble");
    expect(once == twice);
}

void check_audit_of_head(const ResponseHead& head) {
    static const audit::Settings settings;
    const audit::Examined examined = audit::examine(
        {.url = home(), .head = head}, {.hosts = {std::string(home().host())}}, settings);
    for (const audit::FoundReference& reference : examined.references) {
        expect(reference.target < examined.targets.size());
    }
}

}  // namespace

void fuzz_headers(std::string_view input) {
    const std::size_t head_size = std::min(input.find("\r\n\r\n"), input.size());
    const ResponseHead head(std::string(input.substr(0, head_size)));
    expect(head.status().value_or(0) >= 0 && head.status().value_or(0) <= 999);
    for (const auto& [name, value] : head.fields()) {
        const auto values = head.find_all(name);
        expect(std::ranges::count(values, value) > 0 && !value.contains('\n'));
        expect(equals_ignoring_case(name, "Content-Type")
                   ? std::ranges::count(values, head.find(name).value()) > 0
                   : head.find(name) == values.front());
        check_field_value(value);
    }
    const Duration wait = retry_after(head, Time(24h * 20'000)).value_or(0s);
    expect(wait >= 0s && wait <= 24h * 365);
    check_audit_of_head(head);

    constexpr Bytes cap = kibibytes(64);
    const auto body = decode_body(head, input.substr(std::min(head_size + 4, input.size())), cap);
    expect(!body || size_of(body->data) <= cap);

    if (const auto header = parse_header(input); is_accepted(header)) {
        expect(!header->name.empty() && printable(header->name) == header->name);
        expect(!header->name.contains(' ') && !header->value.contains('\n'));
        expect(is_safe_header_value(header->value));
    }
}

}  // namespace amble::fuzz
