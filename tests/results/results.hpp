#pragma once

#include <fmt/format.h>

#include "jobs/crawl/crawling.hpp"

namespace amble::test {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;
using testing::UnorderedElementsAre;

/// A workspace, and the programs that read what amble makes of it.
class Results : public Crawling {
protected:
    /// The output of a line of bash, which must succeed.
    std::string output_of(const std::string& line) const {
        const Finished finished = amble.shell("set -eo pipefail; " + line);
        EXPECT_EQ(finished.status, 0) << line << "\n" << finished.err;
        return finished.out;
    }
    /// `arguments` are for tests/support/warcio/read_back.js.
    std::string warcio(std::string_view arguments) const {
        return output_of(fmt::format(
            "node '{}' {}", in_checkout("tests/support/warcio/read_back.js").string(), arguments));
    }
    /// Unpacks a WACZ into "unpacked", and reads each capture back.
    Rows replayed(std::string_view wacz) const {
        output_of(fmt::format("rm -rf unpacked; python3 -m zipfile -e {} unpacked", wacz));
        return parse_json_lines(warcio("replay unpacked"));
    }

    /// Lists the paths in the site's sitemap, dated `day` of January 2020.
    void list_in_sitemap(const Strings& paths, int day = 1) {
        std::string xml = "<urlset>";
        for (const std::string& path : paths) {
            xml += fmt::format("<url><loc>{}</loc><lastmod>2020-01-{:02}</lastmod></url>",
                               site.url(path), day);
        }
        site.route("/sitemap.xml", {.body = xml + "</urlset>", .type = "application/xml"});
    }
};

}  // namespace amble::test
