#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/document/limits.hpp"

namespace amble::document {

/// A ZIP file in memory. Methods throw `Unreadable`.
class Zip {
public:
    /// `bytes` must outlive it.
    explicit Zip(std::string_view bytes) : bytes_(bytes) {}

    std::vector<std::string> names() const;
    /// Passes the entry called `name`, in any case, to `take` piece by piece. False if there is
    /// none. All calls together unpack at most `most_unpacked`.
    bool unpack(std::string_view name, const std::function<void(std::string_view)>& take);

private:
    std::string_view bytes_;
    Bytes unpacked_;
};

}  // namespace amble::document
