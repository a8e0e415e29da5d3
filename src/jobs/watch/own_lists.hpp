#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "jobs/watch/ids.hpp"

namespace amble::watch {

/// How a page came to be watched. Archives store the numbers.
enum class Origin { sitemap = 0, named = 1, linked_page = 2, linked_document = 3 };

/// A source's lists that are no sitemap of the site's. They are rows of `sitemaps` too.
struct OwnLists {
    /// What stands in place of their URLs, by `Origin`, as `amble why` prints it.
    static constexpr std::string_view url_of(Origin origin) {
        constexpr auto urls = std::to_array<std::string_view>(
            {"", "", "the links of the site's pages", "the documents that its pages link to"});
        return urls.at(static_cast<std::size_t>(origin));
    }

    /// Those in use.
    std::optional<SitemapId> named;
    std::optional<SitemapId> linked_pages;
    std::optional<SitemapId> linked_documents;

    Origin origin_of(std::optional<SitemapId> list) const {
        if (list && list == named) {
            return Origin::named;
        }
        if (list && list == linked_pages) {
            return Origin::linked_page;
        }
        return list && list == linked_documents ? Origin::linked_document : Origin::sitemap;
    }

    bool has_links() const { return linked_pages || linked_documents; }
};

}  // namespace amble::watch
