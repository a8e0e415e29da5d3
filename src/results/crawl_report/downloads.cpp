#include "results/crawl_report/downloads.hpp"

#include <fmt/core.h>

#include "engine/warc/gzip_member.hpp"
#include "results/crawl_report/public_archive.hpp"
#include "results/export/files.hpp"
#include "results/export/text_table.hpp"
#include "results/export/wacz.hpp"

namespace amble::publish {
namespace {

using Producer = std::function<void(const TextSink&)>;

/// In members of a few megabytes, which gunzip reads as one file.
void write_gzipped(const TextSink& sink, const Producer& produce) {
    std::string plain;
    const auto end_member = [&] {
        std::string member;
        warc::append_gzip_member(member, {plain});
        sink(member);
        plain.clear();
    };
    produce([&](std::string_view text) {
        if (size_of(plain) > mebibytes(4)) {
            end_member();
        }
        plain += text;
    });
    end_member();
}

void write_pages(const Material& material, RowWriter& writer) {
    writer.begin({"url", "status", "content_type", "title", "fetched_at", "redirect_to"});
    each_page(material.workspace.database(), [&](const PageRow& page) {
        if (!page.is_asset && material.url_filter.passes_url(page.url)) {
            const bool names_target = material.url_filter.passes_url(page.redirect_to);
            writer.write({page.url, number(page.status), text_or_null(page.content_type),
                          text_or_null(page.title), page.fetched_at,
                          names_target ? text_or_null(page.redirect_to) : Cell(nullptr)});
        }
    });
}

void write_sites(const Material& material, RowWriter& writer) {
    writer.begin({"site", "pages", "served", "bytes"});
    for (const crawl_report::SiteFigures& site : material.statistics.sites) {
        writer.write(
            {site.name, number(site.pages), number(site.served), number(site.received.count)});
    }
}

class DownloadWriter {
public:
    explicit DownloadWriter(Destination& destination) : destination_(destination) {}

    void add(const std::string& name, std::string_view description, const Producer& produce) {
        replay::DraftFile file(destination_.draft(name));
        replay::Sha256 hash;
        produce([&](std::string_view data) {
            hash.add(data);
            file.write(data);
        });
        downloads_.push_back({name, description, file.finish().size, hash.hex()});
    }

    std::vector<Download> finish() {
        std::string sums;
        for (const Download& download : downloads_) {
            sums += fmt::format("{}  {}\n", download.sha256, download.name);
        }
        replace_file(destination_.draft("SHA256SUMS"), sums);
        return std::move(downloads_);
    }

private:
    Destination& destination_;
    std::vector<Download> downloads_;
};

}  // namespace

std::vector<Download> write_downloads(const Material& material, Destination& destination) {
    Workspace& workspace = material.workspace;
    DownloadWriter downloads(destination);
    if (material.archives) {
        downloads.add("archive.wacz", "The pages, for a replay tool such as ReplayWeb.page",
                      [&](const TextSink& sink) {
                          const replay::FileStart archive =
                              write_public_archive(*material.archives, material.url_filter,
                                                   destination.scratch("data.warc.gz"));
                          replay::write_wacz(workspace, {archive}, {material.title}, sink);
                          remove(archive.path);
                      });
        const Producer text = [&](const TextSink& sink) {
            export_text(workspace, TextPart::visible, *json_lines_writer(sink),
                        material.url_filter);
        };
        downloads.add("text.jsonl.gz", "Each page's text and language, and its owner's wishes",
                      [&](const TextSink& sink) { write_gzipped(sink, text); });
    }
    downloads.add("pages.csv", "Each page's URL, status and title",
                  [&](const TextSink& sink) { write_pages(material, *csv_writer(sink)); });
    downloads.add("sites.csv", "Each site's pages and bytes",
                  [&](const TextSink& sink) { write_sites(material, *csv_writer(sink)); });
    downloads.add("dead-links.csv", "Each dead link, with all the pages that link to it",
                  [&](const TextSink& sink) {
                      export_dead_links(workspace, material.dead_links, *csv_writer(sink));
                  });
    downloads.add("statistics.json", "The figures of this page", [&](const TextSink& sink) {
        sink(to_json(material.statistics, material.dead_links.size()) + "\n");
    });
    return downloads.finish();
}

}  // namespace amble::publish
