#include <fmt/core.h>

#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/output.hpp"
#include "cli/source.hpp"
#include "sitemap/reader.hpp"

namespace amble::cli {
namespace {

Exit run(const Invocation& invocation) {
    const std::string& argument = only_argument(invocation, "a file or URL");
    const Document source = read_source(invocation, argument, sitemap::most_read + kibibytes(4));
    const sitemap::Summary summary =
        sitemap::read(source.content, source.url, [](const sitemap::Entry& entry) {
            print(fmt::format("{}\t{}\n", entry.url.href(), printable(entry.date)));
        });
    if (summary.error) {
        throw Failure(summary.error->at(argument));
    }
    return Exit::done;
}

}  // namespace

Command sitemap_command() {
    return {"sitemap",
            "FILE|URL",
            "List a sitemap's entries",
            "  amble sitemap sitemap.xml\n",
            with_fetch_options({}),
            run};
}

}  // namespace amble::cli
