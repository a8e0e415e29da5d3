#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/audit/checks/reading/directives.hpp"
#include "jobs/audit/checks/reading/head_order.hpp"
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
    /// The first that has text, and that no style sheet hides.
    std::string_view h1() const;
    /// Null if the page got none.
    const dom::Document* tree() const { return outline ? &outline->document() : nullptr; }
    /// A reference as this page would resolve it.
    std::optional<Url> resolve(std::string_view reference) const { return base.resolve(reference); }
    /// Search engines heed a canonical link only in the head.
    void ignore_canonicals_in_body();

    std::string source;
    Url base;
    /// Nothing if the page got no tree, and `refusal` then says why.
    std::optional<Outline> outline;
    std::string refusal;
    std::string title;
    std::vector<Meta> metas;
    Directives directives;
    References references;
    /// Empty for the rendered version, whose tags a browser has put in order.
    HeadOrder head_order;
    /// All that is visible.
    std::string text;
};

}  // namespace amble::audit
