// The input is a page, read as a tree, as text, Markdown and metadata, and by every check.

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/dom/limits.hpp"
#include "formats/dom/text.hpp"
#include "jobs/audit/checks/examine.hpp"
#include "jobs/audit/checks/reading/sniff.hpp"
#include "jobs/audit/checks/reading/tdmrep.hpp"
#include "results/export/reading.hpp"
#include "targets/target.hpp"

namespace amble::fuzz {
namespace {

void check_lines(std::string_view text) {
    expect(is_valid_utf8(text) && !text.contains('\r'));
    expect(!text.starts_with('\n') && !text.ends_with('\n'));
}

void check_tree(const dom::Document& document) {
    std::uint32_t index = 0;
    for (const dom::Node node : document.nodes()) {
        expect(node.index() == index++ && is_valid_utf8(node.data()));
        std::uint32_t size = 1;
        for (const dom::Node child : node.children()) {
            expect(child.parent() == node && child.depth() == node.depth() + 1);
            size += child.size();
        }
        expect(size == node.size() && node.depth() <= dom::deepest_nesting + 1);
        expect(node.is_element() || !node.data().empty());
        expect(node.attributes().size() <= dom::most_attributes);
        if (const dom::Node content = node.template_content()) {
            expect(node.size() == 1 && !content.parent() && is_valid_utf8(content.text()));
        }
    }
    expect(is_valid_utf8(document.title()));
}

void check_readers(std::string_view input) {
    const ContentSource source{.bytes = input, .content_type = "text/html", .url = home()};
    if (document::kind_of(input, source.content_type) != document::Kind::html) {
        return;
    }
    const Content content =
        read_content(source, {.text = true, .main_text = true, .markdown = true, .metadata = true});
    const metadata::Metadata& about = content.metadata;
    for (const std::string& text : {content.text, content.main_text, content.markdown}) {
        check_lines(text);
    }
    for (const std::string& line :
         {about.author, about.published, about.description, about.canonical}) {
        expect(is_valid_utf8(line) && !line.contains('\n'));
    }
    expect(content.text.empty() == content.main_text.empty());
    const Content split = read_content(source, {.template_text = true});
    expect(split.main_text.size() + split.template_text.size() <= content.text.size());
}

void check_audit(std::string_view body) {
    static const audit::Settings settings;
    const audit::Fetched fetched{
        .url = home(),
        .head = ResponseHead("HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n"),
        .body = std::string(body),
        // The second half stands for what scripts made of the page.
        .rendered =
            body.contains(audit::hidden_mark)
                ? std::optional(audit::Rendered{.html = std::string(body.substr(body.size() / 2))})
                : std::nullopt};
    const audit::Examined examined =
        audit::examine(fetched, {.hosts = {std::string(home().host())}}, settings);
    for (const audit::FoundReference& reference : examined.references) {
        expect(reference.target < examined.targets.size() && is_valid_utf8(reference.text));
    }
    for (const audit::FoundFault& fault : examined.faults) {
        expect(is_valid_utf8(fault.detail) && is_valid_utf8(fault.cause));
    }
    audit::image_size(body);
    audit::read_tdmrep(body);
}

}  // namespace

void fuzz_trees(std::string_view input) {
    const std::string text = to_valid_utf8(input);
    if (const auto document = dom::Document::parse(text); is_accepted(document)) {
        check_tree(*document);
    }
    check_lines(dom::text_without_tree(text));
    check_readers(input);
    check_audit(input);
}

}  // namespace amble::fuzz
