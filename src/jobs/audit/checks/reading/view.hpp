#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/audit/checks/reading/directives.hpp"
#include "jobs/audit/checks/reading/outline.hpp"
#include "jobs/audit/checks/reading/references.hpp"

namespace amble::audit {

/// One version of a page: as served, or as rendered.
struct View {
    struct Meta {
        /// Its `name`, `property` or `http-equiv`, in lower case.
        std::string name;
        std::string content;
    };

    enum class Version { served, rendered };

    /// `source` is UTF-8, and `encoding` what the page was sent in.
    View(Version version, std::string utf8, const Url& url, const html::Encoding& encoding,
         std::string_view token);

    /// The contents of the meta tags that go by `name`.
    std::vector<std::string_view> metas_named(std::string_view name) const;
    /// The first of those that is not empty, or nothing.
    std::string_view meta(std::string_view name) const;
    /// The first that has text.
    std::string_view h1() const;
    /// A reference as this page would resolve it.
    std::optional<Url> resolve(std::string_view reference) const { return base.resolve(reference); }

    std::string source;
    Url base;
    /// Nothing if the page got no tree, and `refusal` then says why.
    std::optional<Outline> outline;
    std::string refusal;
    std::string title;
    std::vector<Meta> metas;
    Directives directives;
    References references;
    /// All that is visible.
    std::string text;
};

/// What the order of a page's tags does to its head. A tree no longer shows this.
struct HeadOrder {
    /// What ended the head before its end tag, such as "<div> on line 7".
    std::string closed_by;
    /// What belongs in the head and fell outside it, such as "the canonical link".
    std::vector<std::string_view> strays;
    /// Such as "<body> is opened twice".
    std::vector<std::string_view> faults;
};

/// As a browser with scripts on reads it, so that what is inside `noscript` plays no part.
HeadOrder read_head_order(std::string_view source);

}  // namespace amble::audit
