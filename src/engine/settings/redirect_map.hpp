#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "formats/url/url.hpp"

namespace amble {

/// An address as a sheet has it: a URL, a URL without its scheme, or a path.
class SheetAddress {
public:
    static std::optional<SheetAddress> parse(std::string_view cell);

    /// Takes what it lacks from `site`.
    Url on(const Url& site) const;
    const std::string& text() const { return reference_; }

private:
    explicit SheetAddress(std::string reference) : reference_(std::move(reference)) {}

    std::string reference_;
};

struct RedirectMap {
    struct Row {
        SheetAddress old_address;
        /// Nothing if the sheet gives none that can be read.
        std::optional<SheetAddress> new_address;
    };

    std::vector<Row> rows;
    /// How many rows could not be used in full.
    std::size_t bad_rows = 0;
    /// For the first of those, each with its number.
    std::vector<std::string> warnings;
};

/// Reads a sheet of old and new addresses as people save it: in any text encoding, with any usual
/// separator, a title, a header, blank rows and further columns. `name` is for messages.
Result<RedirectMap> parse_redirect_map(std::string_view bytes, std::string_view name);

}  // namespace amble
