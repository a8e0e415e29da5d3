#pragma once

#include <optional>
#include <string_view>

// The names that schema.org has.
namespace amble::audit {

/// A line for each type, enumeration member and property: its name, and then its parents.
std::string_view schema_org_terms();

bool is_known_term(std::string_view term);
/// Whether `term` is `kind`, or one of its subtypes or members.
bool is_kind_of(std::string_view term, std::string_view kind);

/// What follows "https://schema.org/" in `address`; nothing if it is another vocabulary's.
std::optional<std::string_view> schema_org_part(std::string_view address);
/// `term` without schema.org's address or the prefix "schema:".
std::string_view bare_term(std::string_view term);

}  // namespace amble::audit
