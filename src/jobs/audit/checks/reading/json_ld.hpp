#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "jobs/audit/checks/reading/outline.hpp"

namespace amble::audit {

/// What is wrong with a page's structured data, each in a sentence.
struct StructuredDataFaults {
    std::vector<std::string> unparseable;
    std::vector<std::string> invalid;
    std::vector<std::string> incomplete;
};

/// Judges JSON-LD in full, and microdata by its types alone.
StructuredDataFaults read_structured_data(const Outline& outline);

/// One rule of a /.well-known/tdmrep.json.
struct Reservation {
    std::string location;
    bool is_reserved = false;
};

std::vector<Reservation> read_tdmrep(std::string_view json);

/// schema.org's types and properties, a line each.
std::string_view schema_org_terms();

}  // namespace amble::audit
