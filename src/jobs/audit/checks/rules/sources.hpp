#pragma once

#include <string_view>

// The documentation that rules come from, for `Rule::source`.
namespace amble::audit::source {

constexpr std::string_view robots_txt =
    "https://developers.google.com/crawling/docs/robots-txt/robots-txt-spec";
constexpr std::string_view robots_meta =
    "https://developers.google.com/search/docs/crawling-indexing/robots-meta-tag";
constexpr std::string_view technical_requirements =
    "https://developers.google.com/search/docs/essentials/technical";
constexpr std::string_view status_codes =
    "https://developers.google.com/search/docs/crawling-indexing/http-network-errors";
constexpr std::string_view crawling_errors =
    "https://developers.google.com/search/docs/crawling-indexing/troubleshoot-crawling-errors";
constexpr std::string_view redirects =
    "https://developers.google.com/search/docs/crawling-indexing/301-redirects";
constexpr std::string_view canonicals =
    "https://developers.google.com/search/docs/crawling-indexing/consolidate-duplicate-urls";
constexpr std::string_view valid_head =
    "https://developers.google.com/search/docs/crawling-indexing/valid-page-metadata";
constexpr std::string_view links =
    "https://developers.google.com/search/docs/crawling-indexing/links-crawlable";
constexpr std::string_view url_structure =
    "https://developers.google.com/search/docs/crawling-indexing/url-structure";
constexpr std::string_view sitemaps =
    "https://developers.google.com/search/docs/crawling-indexing/sitemaps/build-sitemap";
constexpr std::string_view javascript =
    "https://developers.google.com/search/docs/crawling-indexing/javascript/javascript-seo-basics";
constexpr std::string_view googlebot =
    "https://developers.google.com/search/docs/crawling-indexing/googlebot";
constexpr std::string_view titles =
    "https://developers.google.com/search/docs/appearance/title-link";
constexpr std::string_view snippets =
    "https://developers.google.com/search/docs/appearance/snippet";
constexpr std::string_view images =
    "https://developers.google.com/search/docs/appearance/google-images";
constexpr std::string_view structured_data =
    "https://developers.google.com/search/docs/appearance/structured-data/sd-policies";
constexpr std::string_view hreflang =
    "https://developers.google.com/search/docs/specialty/international/localized-versions";
constexpr std::string_view pagination =
    "https://developers.google.com/search/docs/specialty/ecommerce/"
    "pagination-and-incremental-page-loading";
constexpr std::string_view web_vitals =
    "https://developers.google.com/search/docs/appearance/core-web-vitals";
constexpr std::string_view blocking_time = "https://web.dev/articles/tbt";
constexpr std::string_view wcag = "https://www.w3.org/TR/WCAG22/";

}  // namespace amble::audit::source
