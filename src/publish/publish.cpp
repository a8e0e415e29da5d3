#include "publish/publish.hpp"

#include "publish/discretion.hpp"
#include "publish/site_pages.hpp"

namespace amble::publish {
namespace {

void count_left_out(Workspace& workspace, const Discretion& discretion, Published& published) {
    const Sieve sieve = discretion.sieve();
    each_page(workspace.database(), [&](const PageRow& page) {
        if (page.is_asset || sieve.passes_url(page.url)) {
            return;
        }
        if (discretion.is_excluded(host_in(page.url))) {
            ++published.excluded;
        } else {
            ++(discretion.is_private(host_in(page.url)) ? published.credentialed
                                                        : published.withheld);
        }
    });
}

/// Why a site was left is between it and the operator.
crawl_report::Statistics public_statistics(Workspace& workspace, const Sieve& sieve) {
    crawl_report::Statistics statistics = crawl_report::gather_statistics(workspace, sieve);
    std::erase_if(statistics.sites, [](const auto& site) { return site.pages == 0; });
    return statistics;
}

}  // namespace

Published publish(Workspace& workspace, const ExclusionList& exclusions, const Options& options) {
    Destination destination(options.folder);
    Published published;
    const auto archives = replay::committed_archives(workspace, published.warnings);
    const Discretion discretion(workspace, archives, exclusions);
    Material material{
        .workspace = workspace,
        .title = options.title,
        .sieve = discretion.sieve(),
        .statistics = public_statistics(workspace, discretion.sieve()),
        .dead_links = find_dead_links(workspace, discretion.sieve()),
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
    count_left_out(workspace, discretion, published);
    return published;
}

}  // namespace amble::publish
