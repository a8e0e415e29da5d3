#include <fmt/core.h>

#include "app/cli/command.hpp"
#include "app/cli/source.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "formats/dom/text.hpp"
#include "formats/html/charset.hpp"
#include "formats/html/page.hpp"
#include "results/export/row_writer.hpp"

namespace amble::cli {
namespace {

constexpr Option base_url{"url", "BASE", "The page's address, for its relative links"};

Result<Url> parse_base(std::string_view text) {
    if (auto url = Url::parse(text)) {
        return std::move(*url);
    }
    return bad_input(fmt::format("{} is not a web address", in_quotes(text)),
                     "write one like https://example.com/");
}

std::vector<std::string> anchor_targets(const html::Page& page, std::string_view unknown_host) {
    std::vector<std::string> targets;
    StringSet listed;
    bool any_needs_a_base = false;
    for (const html::Link& link : page.links) {
        const Url& target = page.targets[link.target];
        if (link.kind != html::LinkKind::anchor) {
            continue;
        }
        if (target.host() == unknown_host) {
            any_needs_a_base = true;
        } else if (listed.insert(target.href()).second) {
            targets.push_back(target.href());
        }
    }
    if (page.has_unread_links) {
        tell_warning(fmt::format("the page {}", html::too_many_links));
    }
    if (any_needs_a_base) {
        tell_warning("relative links are left out; give the page's address with --url");
    }
    return targets;
}

Exit run_inspect(const Invocation& invocation) {
    std::optional<Url> base;
    invocation.values().read(base_url, base, parse_base);
    const Document source = read_source(invocation, only_argument(invocation, "a file or URL"));
    const Url unknown = Url::parse("https://unknown.invalid/").value();
    const html::Page page = html::read_page(source.content, source.content_type,
                                            base.value_or(source.url.value_or(unknown)));
    const std::string markup = html::decode_document(source.content, source.content_type).text;
    const auto tree = dom::Document::parse(markup);
    if (!tree) {
        tell_warning(tree.error().cause + ", so its main text is all of its text");
    }
    const std::string text = tree ? dom::visible_text(*tree) : dom::text_without_tree(markup);
    const std::string main_text = tree ? dom::main_text(*tree) : text;
    const std::vector<std::string> links = anchor_targets(page, unknown.host());

    const auto writer = json_lines_writer(print);
    writer->begin({"title", "charset", "text", "main_text", "links"});
    writer->write({page.title, page.charset, text, main_text, links});
    return Exit::done;
}

}  // namespace

Command inspect_command() {
    return {"inspect",
            "FILE|URL",
            "Show what amble reads in a page: title, charset, text and links",
            R"(  amble inspect https://example.com/
  amble inspect saved.html --url https://example.com/news/
)",
            with_fetch_options({&base_url}),
            run_inspect};
}

}  // namespace amble::cli
