#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "engine/loop/reply.hpp"
#include "engine/store/page_rows.hpp"
#include "engine/store/workspace.hpp"

namespace amble::crawl {

/// How a page or a document differs from its last version.
struct Difference {
    enum class Weight {
        /// Nothing that a reader sees, even if the bytes differ.
        none,
        /// Only text outside the page's main content.
        minor,
        major,
    };

    Weight weight = Weight::none;
    /// Of a page's text, in the unified format. Empty if the two could not be compared so.
    std::string diff;
};

/// A URL's last version, which can be read without the database, and so on any thread.
class EarlierVersion {
public:
    EarlierVersion(Workspace& workspace, const PageRow& previous);

    /// For a reply that is a success. `rendering` is its HTML after scripts, if it has that.
    Difference compare(const Reply& reply, std::optional<std::string_view> rendering) const;

private:
    std::string digest_;
    /// Nothing if another worker has the body.
    std::optional<ArchivePlace> place_;
    Path archive_;
    std::optional<std::string> rendering_;
};

}  // namespace amble::crawl
