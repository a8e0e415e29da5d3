#include "jobs/audit/checks/reading/view.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/word_list.hpp"
#include "formats/dom/excerpt.hpp"
#include "formats/dom/streamed.hpp"
#include "formats/dom/text.hpp"
#include "formats/html/page.hpp"
#include "formats/robots/directives.hpp"
#include "jobs/audit/checks/examine.hpp"
#include "jobs/audit/checks/reading/sniff.hpp"
#include "jobs/audit/checks/reading/words.hpp"

namespace amble::audit {
namespace {

void read_tree(View& view, const Url& url, const html::Encoding& encoding) {
    const Outline& outline = *view.outline;
    html::Resolver resolver(url, encoding);
    for (const dom::Node base : outline.all("base")) {
        if (const auto href = base.attribute("href")) {
            resolver.set_base(*href);
            view.base = url.resolve(*href).value_or(url);
            break;
        }
    }
    for (const dom::Node meta : outline.all("meta")) {
        std::string previous;
        for (const std::string_view attribute : {"name", "property", "http-equiv"}) {
            std::string name = lowercase(trim(meta.value_of(attribute)));
            // Search engines take a description from `name` alone.
            if (!name.empty() && name != previous &&
                (attribute == "name" || name != "description")) {
                previous = name;
                view.metas.push_back(
                    {std::move(name), with_plain_spaces(std::string(meta.value_of("content")))});
            }
        }
    }
    view.title = with_plain_spaces(std::string(outline.document().title()));
    view.references = references_in_tree(outline, resolver);
}

/// Search engines read a closed tab or accordion like the rest of the page.
bool is_folded_panel(dom::Node element) {
    const std::string classes = lowercase(element.value_of("class").substr(0, 256));
    return is_one_of(element.value_of("role"), "tabpanel region") ||
           std::ranges::any_of(split(classes, " -_"), [](std::string_view word) {
               return is_one_of(word,
                                "accordion answer collapse collapsible faq pane panel tab tabs");
           });
}

std::string text_of(const dom::Document& document, View::Version version) {
    dom::Excerpt shown(document.root());
    if (version == View::Version::rendered) {
        for (const dom::Node node : document.nodes()) {
            if (shown.has(node) && (node.is("noscript") ||
                                    (node.has_attribute(hidden_mark) && !is_folded_panel(node)))) {
                shown.drop(node);
            }
        }
    }
    return shown.text();
}

ReferenceKind kind_of(html::LinkKind kind, const Url& target) {
    switch (kind) {
        case html::LinkKind::anchor:
        case html::LinkKind::relation:
            return ReferenceKind::link;
        case html::LinkKind::frame:
            return ReferenceKind::frame;
        case html::LinkKind::refresh:
            return ReferenceKind::refresh;
        case html::LinkKind::embed:
            break;
    }
    return kind_by_extension(target.path());
}

void read_without_tree(View& view, const Url& url) {
    const html::Page page =
        html::read_page(view.source, "text/html; charset=utf-8", url, {.with_embeds = true});
    view.title = page.title;
    for (const html::Meta& meta : page.metas) {
        view.metas.push_back({meta.name, collapse_spaces(meta.content)});
    }
    for (const html::Link& link : page.links) {
        const Url& target = page.targets[link.target];
        if (view.references.size() < Examined::most_references &&
            target.href().size() <= longest_url) {
            Reference& added = view.references.emplace_back(
                reference_to(kind_of(link.kind, target), target,
                             ReferenceTraits{.nofollow = robots::rel_is_nofollow(link.rel)}));
            added.text = shortened(link.text, 100);
            added.rel = shortened(link.rel, 100);
        }
    }
    view.text = dom::text_without_tree(view.source);
}

}  // namespace

View::View(Version version, std::string utf8, const Url& url, const html::Encoding& encoding,
           std::string_view token)
    : source(dom::with_chunks_in_place(std::move(utf8))), base(url) {
    HeadOrderReader head(source);
    if (Result<dom::Document> document =
            dom::Document::parse(source, version == Version::served ? &head : nullptr)) {
        outline.emplace(std::move(*document), version == Version::rendered);
        read_tree(*this, url, encoding);
        text = text_of(outline->document(), version);
    } else {
        refusal = document.error().cause;
        read_without_tree(*this, url);
    }
    head_order = std::move(head).finish();
    for (const Meta& each : metas) {
        directives.add_meta(each.name, each.content, token);
    }
}

std::vector<std::string_view> View::metas_named(std::string_view name) const {
    std::vector<std::string_view> contents;
    for (const Meta& each : metas) {
        if (each.name == name) {
            contents.emplace_back(each.content);
        }
    }
    return contents;
}

std::string_view View::meta(std::string_view name) const {
    const auto found = std::ranges::find_if(
        metas, [name](const Meta& each) { return each.name == name && !each.content.empty(); });
    return found == metas.end() ? std::string_view() : found->content;
}

std::string_view View::h1() const {
    if (outline) {
        for (const Heading& heading : outline->headings()) {
            if (heading.level == 1 && !heading.text.empty() &&
                !outline->around(heading.element).hidden_by_style) {
                return heading.text;
            }
        }
    }
    return {};
}

void View::ignore_canonicals_in_body() {
    std::erase_if(references, [](const Reference& each) {
        return each.kind == ReferenceKind::canonical && each.element &&
               !each.element.parent().is("head");
    });
}

}  // namespace amble::audit
