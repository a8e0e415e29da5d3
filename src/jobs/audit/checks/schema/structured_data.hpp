#pragma once

#include <string>
#include <vector>

#include "jobs/audit/checks/reading/outline.hpp"
#include "jobs/audit/checks/schema/items.hpp"

namespace amble::audit {

/// What is wrong with a page's structured data, and the images that it names.
struct StructuredData {
    struct Flaw {
        /// The same on every page that has it.
        std::string cause;
        std::string sentence;
    };

    std::vector<std::string> unparseable;
    std::vector<std::string> invalid;
    std::vector<std::string> incomplete;
    std::vector<Flaw> wrong_values;
    /// As written.
    std::vector<std::string> images;
};

/// Reads and judges JSON-LD, microdata and RDFa.
StructuredData read_structured_data(const Outline& outline);

// Its steps, a file each.
void read_json_ld(const Outline& outline, Items& items, StructuredData& data);
void read_marked_up_items(const Outline& outline, Items& items);
void find_missing_properties(const Items& items, StructuredData& data);
void find_wrong_values(const Item& item, StructuredData& data);

}  // namespace amble::audit
