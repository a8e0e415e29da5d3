#include "results/export/wacz.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "base/json_text.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "engine/store/good_copies.hpp"
#include "engine/warc/gzip_member.hpp"
#include "results/export/cdxj.hpp"
#include "results/export/files.hpp"
#include "results/export/page_text.hpp"
#include "results/export/spellings.hpp"
#include "results/export/versions.hpp"
#include "results/export/zip_writer.hpp"

namespace amble::replay {
namespace {

using Json = nlohmann::ordered_json;

/// A reader loads all of pages.jsonl at once, and extraPages.jsonl only to search it.
constexpr std::uint64_t most_main_pages = 10'000;
/// A reader fetches one block of the index for a look-up.
constexpr int lines_a_block = 1000;

std::string with_newline(const Json& json, int indent = -1) {
    return json_text(json, indent) + "\n";
}

/// ReplayWeb.page would show these as blank pages, even where an earlier capture has the body.
bool lacks_its_body(const Capture& capture) {
    const bool was_dropped =
        !capture.is_revisit() && capture.payload.empty() && capture.fields.find("WARC-Truncated");
    return was_dropped || capture.http.status() == 304;
}

class Package {
public:
    Package(const std::function<void(std::string_view)>& sink, Time now)
        : now_(now), zip_(sink, now) {}

    void add(std::string_view folder, const FileStart& file) {
        const std::string name = file.path.filename();
        const std::string path = fmt::format("{}/{}", folder, name);
        Sha256 hash;
        zip_.begin_member(path, file.size);
        each_piece(file, [&](std::string_view piece) {
            hash.add(piece);
            zip_.write(piece);
        });
        resources_.push_back({{"name", lowercase(name)},
                              {"path", path},
                              {"hash", "sha256:" + hash.hex()},
                              {"bytes", file.size.count}});
    }

    void finish(std::string_view title, const Json& main_page) {
        Json manifest{{"profile", "data-package"},
                      {"wacz_version", "1.1.1"},
                      {"title", title},
                      {"created", format_time(now_)},
                      {"software", fmt::format("amble {}", version())}};
        manifest.update(main_page);
        manifest["resources"] = resources_;
        const std::string text = with_newline(manifest, 2);
        add_text("datapackage.json", text);
        add_text("datapackage-digest.json", with_newline({{"path", "datapackage.json"},
                                                          {"hash", "sha256:" + sha256_hex(text)}}));
        zip_.finish();
    }

private:
    void add_text(const std::string& name, std::string_view text) {
        zip_.begin_member(name, size_of(text));
        zip_.write(text);
    }

    Time now_;
    ZipWriter zip_;
    Json resources_ = Json::array();
};

/// The index in gzipped blocks, and a list of each block's first key.
std::vector<FileStart> write_index(CdxjIndex& index, const Path& folder) {
    DraftFile blocks(folder / "index.cdx.gz");
    DraftFile list(folder / "index.idx");
    list.write("!meta 0 " +
               with_newline({{"format", "cdxj-gzip-1.0"}, {"filename", "index.cdx.gz"}}));
    std::string block;
    int lines = 0;
    const auto end_block = [&] {
        std::string member;
        warc::append_gzip_member(member, {block});
        if (!block.empty()) {
            list.write(fmt::format("{} {}", block.substr(0, block.find(" {")),
                                   with_newline({{"offset", blocks.size().count},
                                                 {"length", member.size()},
                                                 {"digest", "sha256:" + sha256_hex(member)}})));
        }
        blocks.write(member);
        block.clear();
    };
    index.each_line([&](std::string_view line) {
        if (lines++ % lines_a_block == 0 && !block.empty()) {
            end_block();
        }
        block += line;
    });
    end_block();
    return {blocks.finish(), list.finish()};
}

/// ReplayWeb.page refuses an index line whose record has another URL, so each needs its own.
FileStart write_spellings(Spellings& spellings, const Path& folder) {
    DraftFile file(folder / "spellings.warc.gz");
    spellings.each_missing([&](std::string_view url, const Capture& capture, const Path&) {
        file.write(record_for_spelling(url, capture));
    });
    return file.finish();
}

bool is_listed_as_page(const PageRow& row) {
    return row.was_served() && row.place && (!row.is_asset || row.is_start());
}

/// Each page's copy that counts, and for a page that has gone or moved, its last version.
void each_listed_page(Workspace& workspace, const std::function<void(const PageRow&)>& visit) {
    std::unordered_set<PageId> gone;
    each_best_copy(workspace.database(), [&](const PageRow& page) {
        if (is_listed_as_page(page)) {
            visit(page);
        } else if (!page.is_asset && page.notes.revisits > 0) {
            gone.insert(page.id);
        }
    });
    if (gone.empty()) {
        return;
    }
    std::map<PageId, PageRow> last_versions;
    each_stored_version(workspace, [&](const PageRow& version, bool /*is_latest*/) {
        if (gone.contains(version.id) && version.was_served()) {
            last_versions.insert_or_assign(version.id, version);
        }
    });
    for (auto& [id, version] : last_versions) {
        if (const auto content = StoredPage(workspace, version, false).read({});
            content && *content) {
            version.title = (*content)->title;
            visit(version);
        }
    }
}

struct PageLists {
    std::vector<FileStart> files;
    /// The manifest's fields for the page to open first.
    Json main_page = Json::object();
};

Json entry_for(Workspace& workspace, const PageRow& page, bool with_text) {
    Json entry{{"id", fmt::format("{:016x}", key_of(page.url).value)},
               {"url", page.url},
               {"ts", format_time(page.fetched_at)},
               {"title", page.title.empty() ? page.url : page.title}};
    if (with_text) {
        const auto found = or_throw(read_page_text(workspace, page, TextPart::visible));
        entry["text"] = found ? found->text : "";
    }
    return entry;
}

PageLists write_page_lists(Workspace& workspace, const std::vector<UrlKey>& held, bool with_text,
                           const Path& folder) {
    const auto header = [with_text](std::string_view id, std::string_view title) {
        return with_newline(
            {{"format", "json-pages-1.0"}, {"id", id}, {"title", title}, {"hasText", with_text}});
    };
    DraftFile main(folder / "pages.jsonl");
    DraftFile extra(folder / "extraPages.jsonl");
    main.write(header("pages", "Pages"));
    extra.write(header("extra-pages", "More pages"));
    PageLists lists;
    std::uint64_t count = 0;
    each_listed_page(workspace, [&](const PageRow& page) {
        if (!std::ranges::binary_search(held, key_of(page.url))) {
            return;
        }
        if (++count == 1) {
            lists.main_page = {{"mainPageUrl", page.url},
                               {"mainPageDate", format_time(page.fetched_at)}};
        }
        (count > most_main_pages ? extra : main)
            .write(with_newline(entry_for(workspace, page, with_text)));
    });
    lists.files.push_back(main.finish());
    if (count > most_main_pages) {
        lists.files.push_back(extra.finish());
    }
    return lists;
}

}  // namespace

void write_wacz(Workspace& workspace, const std::vector<FileStart>& archives,
                const WaczOptions& options, const std::function<void(std::string_view)>& sink) {
    // To the millisecond, since a retry may fall in the same second as the failure before it.
    CdxjIndex index(Precision::milliseconds);
    Spellings spellings;
    std::vector<UrlKey> held;
    for (const FileStart& archive : archives) {
        each_capture(archive, [&](const Capture& capture) {
            if (!lacks_its_body(capture)) {
                index.add(capture, archive.path);
                spellings.read(capture, archive.path);
                held.push_back(key_of(capture.url()));
            }
        });
    }
    std::ranges::sort(held);
    // All that can fail on a damaged workspace comes before the first byte of output.
    const TempFolder drafts;
    spellings.read_renderings(workspace);
    const FileStart respelled = write_spellings(spellings, drafts.path());
    each_capture(respelled, [&](const Capture& capture) { index.add(capture, respelled.path); });
    const std::vector<FileStart> indexes = write_index(index, drafts.path());
    const PageLists pages = write_page_lists(workspace, held, options.with_text, drafts.path());

    Package package(sink, wall_time());
    for (const FileStart& file : archives) {
        package.add("archive", file);
    }
    if (respelled.size > Bytes()) {
        package.add("archive", respelled);
    }
    for (const FileStart& file : indexes) {
        package.add("indexes", file);
    }
    for (const FileStart& file : pages.files) {
        package.add("pages", file);
    }
    package.finish(options.title, pages.main_page);
}

}  // namespace amble::replay
