#include "results/crawl_report/publish.hpp"

#include "results/crawl_report/publish_filter.hpp"
#include "results/crawl_report/site_pages.hpp"

namespace amble::publish {
namespace {

void count_left_out(Workspace& workspace, const PublishFilter& publish_filter,
                    Published& published) {
    const UrlFilter url_filter = publish_filter.url_filter();
    each_page(workspace.database(), [&](const PageRow& page) {
        if (page.is_asset || url_filter.passes_url(page.url)) {
            return;
        }
        if (publish_filter.is_excluded(host_in(page.url))) {
            ++published.excluded;
        } else {
            ++(publish_filter.is_private(host_in(page.url)) ? published.credentialed
                                                            : published.withheld);
        }
    });
}

/// Why a site was left is between it and the operator.
crawl_report::Statistics public_statistics(Workspace& workspace, const UrlFilter& url_filter) {
    crawl_report::Statistics statistics = crawl_report::gather_statistics(workspace, url_filter);
    std::erase_if(statistics.sites, [](const auto& site) { return site.pages == 0; });
    return statistics;
}

}  // namespace

Published publish(Workspace& workspace, const ExclusionList& exclusions, const Options& options) {
    Destination destination(options.folder);
    Published published;
    const auto archives = replay::committed_archives(workspace, published.warnings);
    const PublishFilter publish_filter(workspace, archives, exclusions);
    Material material{
        .workspace = workspace,
        .title = options.title,
        .url_filter = publish_filter.url_filter(),
        .statistics = public_statistics(workspace, publish_filter.url_filter()),
        .dead_links = find_dead_links(workspace, publish_filter.url_filter()),
        .archives = options.with_content ? std::optional(archives) : std::nullopt,
    };
    if (material.title.empty()) {
        material.title = material.statistics.subject();
    }
    const std::vector<Download> downloads = write_downloads(material, destination);
    write_site_pages(material, downloads, destination);
    destination.finish();

    published.pages = material.statistics.pages;
    published.dead_links = material.dead_links.size();
    for (const Download& download : downloads) {
        published.downloads += download.size;
    }
    count_left_out(workspace, publish_filter, published);
    return published;
}

}  // namespace amble::publish
