#include <amble/sitemap.hpp>
#include <fmt/core.h>

#include "formats/sitemap/reader.hpp"

namespace amble::inline v1 {
namespace {

SitemapEntry public_entry(sitemap::Entry entry) {
    SitemapEntry shown{.url = entry.url.href(),
                       .is_sitemap = entry.kind == sitemap::Entry::Kind::sitemap,
                       .date = std::move(entry.date)};
    if (entry.time) {
        shown.time = std::chrono::floor<std::chrono::milliseconds>(*entry.time);
    }
    return shown;
}

}  // namespace

Sitemap read_sitemap(std::string_view bytes, std::string_view url) {
    const std::optional<Url> base = Url::parse(url);
    if (!base && !url.empty()) {
        throw std::invalid_argument(fmt::format(
            "{} is no URL; write one like https://example.com/sitemap.xml", in_quotes(url)));
    }
    Sitemap file;
    const sitemap::Summary summary = sitemap::read(bytes, base, [&file](sitemap::Entry&& entry) {
        file.entries.push_back(public_entry(std::move(entry)));
    });
    file.skipped = summary.bad_entries;
    file.error = summary.error ? summary.error->message() : "";
    return file;
}

}  // namespace amble::inline v1
