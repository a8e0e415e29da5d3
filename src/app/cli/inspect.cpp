#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/cli/command.hpp"
#include "app/cli/source.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "formats/html/page.hpp"
#include "results/export/language.hpp"
#include "results/export/reading.hpp"
#include "results/export/row_writer.hpp"

namespace amble::cli {
namespace {

Result<Url> parse_base(std::string_view text) {
    if (auto url = Url::parse(text)) {
        return std::move(*url);
    }
    return bad_input(fmt::format("{} is not a web address", in_quotes(text)),
                     "write one like https://example.com/");
}

constexpr TypedOption base_url{"url", "BASE", parse_base,
                               "The page's address, for its relative links"};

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

/// A file has no Content-Type, and HTML need not start with any of the tags that give it away.
std::string_view type_of_file(const Path& file, std::string_view bytes) {
    constexpr auto of_text = std::to_array<std::string_view>(
        {".csv", ".json", ".log", ".markdown", ".md", ".rst", ".tsv", ".txt", ".xml"});
    const std::string extension = lowercase(file.extension().string());
    if (std::ranges::find(of_text, extension) != of_text.end()) {
        return "text/plain";
    }
    const bool is_html =
        extension.contains("htm") || trim(bytes).starts_with('<') ||
        (document::kind_of(bytes, "") == document::Kind::text && bytes.contains("</"));
    return is_html ? "text/html" : "";
}

std::vector<std::string> links_of(const Document& source, const std::optional<Url>& url) {
    const Url unknown = Url::parse("https://unknown.invalid/").value();
    return anchor_targets(
        html::read_page(source.content, source.content_type, url.value_or(unknown)),
        unknown.host());
}

void print_content(const Content& content, const std::vector<std::string>& links) {
    const metadata::Metadata& about = content.metadata;
    const std::string language = language_of(content.main_text, content.declared_language);
    const std::string digest = content.digest();
    const auto writer = json_lines_writer(print);
    writer->begin({"title", "charset", "text", "main_text", "links", "markdown", "language",
                   "declared_language", "author", "published", "description", "canonical",
                   "content_type", "digest", "error"});
    writer->write(
        {content.title, content.charset, content.text, content.main_text, links, content.markdown,
         text_or_null(language), text_or_null(content.declared_language),
         text_or_null(about.author), text_or_null(about.published), text_or_null(about.description),
         text_or_null(about.canonical), text_or_null(content.media_type), text_or_null(digest),
         content.problem ? Cell(content.problem->message) : nullptr});
}

Exit run_inspect(const Invocation& invocation) {
    std::optional<Url> url;
    invocation.values().read(base_url, url);
    const std::string argument(only_argument(invocation, "a file or URL"));
    Document source = read_source(invocation, argument);
    if (!source.url) {
        source.content_type = type_of_file(argument, source.content);
    } else if (!url) {
        url = source.url;
    }
    const Content content =
        read_content({.bytes = source.content, .content_type = source.content_type, .url = url},
                     {.text = true, .main_text = true, .markdown = true, .metadata = true});
    if (!content.why_no_tree.empty()) {
        tell_warning(content.why_no_tree + ", so its main text is all of its text");
    }
    if (content.problem) {
        tell_warning("there is no text, since " + content.problem->message);
    }
    print_content(content, content.kind == document::Kind::html ? links_of(source, url)
                                                                : std::vector<std::string>());
    return Exit::done;
}

}  // namespace

Command inspect_command() {
    return {"inspect",
            "FILE|URL",
            "Show what amble reads in a page or document: text, Markdown, metadata and links",
            R"(  amble inspect https://example.com/
  amble inspect saved.html --url https://example.com/news/
  amble inspect minutes.pdf | jq -r .markdown
)",
            with_fetch_options({&base_url}),
            run_inspect};
}

}  // namespace amble::cli
