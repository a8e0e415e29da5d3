#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/net/response_head.hpp"
#include "formats/html/references.hpp"
#include "jobs/audit/checks/facts.hpp"
#include "jobs/audit/checks/reading/outline.hpp"

namespace amble::audit {

/// A reference where it stands.
struct Reference {
    ReferenceKind kind = ReferenceKind::link;
    /// Trimmed and cut short.
    std::string written;
    /// Normalised. Nothing if what is written is no http or https URL.
    std::optional<Url> url;
    /// `url` as it is spelt, if that differs.
    std::shared_ptr<const Url> spelling;
    std::string fragment;
    std::string text;
    std::string rel;
    ReferenceTraits traits;
    /// Null unless it stands in a tree.
    dom::Node element;

    /// The URL if there is one, else what is written.
    std::string_view address() const { return url ? url->href() : written; }
    bool is_absolute() const;
    /// Sets `url` and `spelling`.
    void point_to(Url target);
};

using References = std::vector<Reference>;

/// Those of a file that only metadata names.
constexpr ReferenceTraits named_only{.optional = true, .only_named = true};

/// A longer URL is not kept. Common servers refuse a longer request line.
constexpr std::size_t longest_url = 8192;

Reference reference_to(ReferenceKind kind, Url target, ReferenceTraits traits);
Reference reference_of(ReferenceKind kind, std::string_view written, html::Resolver& resolver);

/// In the Location, Refresh and Link headers.
References references_in_head(const ResponseHead& head, const Url& url);
References references_in_tree(const Outline& outline, html::Resolver& resolver);
References references_in_stylesheet(std::string_view css, const Url& url);

}  // namespace amble::audit
