#include "jobs/audit/checks/reading/references.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "base/word_list.hpp"
#include "engine/net/location.hpp"
#include "formats/html/css.hpp"
#include "formats/html/embeds.hpp"
#include "formats/html/link_header.hpp"
#include "formats/html/refresh.hpp"
#include "formats/robots/directives.hpp"
#include "jobs/audit/checks/examine.hpp"
#include "jobs/audit/checks/reading/sniff.hpp"
#include "jobs/audit/checks/reading/words.hpp"

namespace amble::audit {
namespace {

using enum ReferenceKind;

/// What a `link` element or a Link header says of the page, if anything.
std::optional<ReferenceKind> relation_of(std::string_view rel, bool has_hreflang) {
    if (has_word(rel, "canonical")) {
        return canonical;
    }
    if (has_word(rel, "alternate") && has_hreflang) {
        return hreflang;
    }
    if (has_word(rel, "next")) {
        return next;
    }
    return has_word(rel, "prev") || has_word(rel, "previous") ? std::optional(prev) : std::nullopt;
}

void add_link_header(std::string_view value, html::Resolver& resolver, References& found) {
    for (const html::HeaderLink& each : html::read_link_header(value)) {
        if (const auto kind = relation_of(each.rel, !each.hreflang.empty())) {
            found.push_back(reference_of(*kind, each.target, resolver));
            found.back().text = to_valid_utf8(shortened(each.hreflang, 50));
        }
    }
}

std::string kept_part_of(std::string_view written) {
    constexpr std::size_t longest = 300;
    return written.size() <= longest ? to_valid_utf8(written)
                                     : to_valid_utf8(shortened(written, longest));
}

class TreeReader {
public:
    TreeReader(const Outline& outline, html::Resolver& resolver)
        : outline_(&outline), resolver_(&resolver) {
        const std::size_t usual = outline.all("a").size() + (3 * outline.all("img").size()) + 64;
        found_.reserve(std::min(usual, Examined::most_references));
    }

    void read(dom::Node element) {
        element_ = element;
        if (element.kind() == dom::NodeKind::html) {
            read_html(element.html_tag());
        } else if (element.kind() == dom::NodeKind::svg) {
            read_svg(element.tag());
        }
        if (element.tag() == "style" && element.first_child()) {
            load_css(element.first_child().data());
        }
        load_css(element.value_of("style"));
        if (element.is(html::Tag::div) && !element.value_of("data-bg").contains('(')) {
            load_from("data-bg", image);
        }
    }

    References take() { return std::move(found_); }

private:
    void read_html(html::Tag tag) {
        using html::Tag;
        const auto source = [this] { return element_.value_of("src"); };
        if (tag == Tag::a || tag == Tag::area) {
            add_link("href");
        } else if (tag == Tag::img) {
            load(image, source(), element_.value_of("loading") == "lazy");
            load_srcset();
            load_lazily(image);
        } else if (tag == Tag::source) {
            load(media, source(), true);
            load_srcset();
            load_lazily(media);
        } else if (tag == Tag::script) {
            load(script, source(), element_.has_attribute("nomodule"));
        } else if (tag == Tag::link) {
            read_link_element();
        } else if (tag == Tag::meta) {
            read_meta();
        } else if (tag == Tag::iframe || tag == Tag::frame) {
            load(frame, source(), element_.value_of("loading") == "lazy");
            load_lazily(frame);
        } else if (tag == Tag::video || tag == Tag::audio || tag == Tag::track ||
                   tag == Tag::embed) {
            load(media, source(), true);
            load(image, element_.value_of("poster"));
        } else if (tag == Tag::object) {
            load(media, element_.value_of("data"), true);
        } else if (tag == Tag::input && has_word(element_.value_of("type"), "image")) {
            load(image, source());
        } else if (tag == Tag::body || tag == Tag::table || tag == Tag::td) {
            load(image, element_.value_of("background"));
        }
    }

    void read_svg(std::string_view tag) {
        const std::string_view name = element_.has_attribute("href") ? "href" : "xlink:href";
        if (tag == "a") {
            add_link(name);
        } else if (tag == "image" || tag == "use" || tag == "script") {
            load(tag == "script" ? script : image, element_.value_of(name));
        }
    }

    void read_link_element() {
        const std::string_view rel = element_.value_of("rel");
        const std::string_view href = element_.value_of("href");
        if (const auto kind = relation_of(rel, element_.has_attribute("hreflang"))) {
            // An empty next or prev is how templates say that there is none.
            if (!is_in_noscript() && (*kind <= hreflang || !trim(href).empty())) {
                add(*kind, href).text = shortened(trim(element_.value_of("hreflang")), 50);
            }
        } else if (has_word(rel, "stylesheet")) {
            load(stylesheet, href, has_word(rel, "alternate"));
        } else if (has_word(rel, "modulepreload")) {
            load(script, href);
        } else if (has_word(rel, "preload")) {
            load(preloaded_kind(lowercase(element_.value_of("as"))), href);
        } else if (has_word(rel, "manifest") || lowercase(rel).contains("icon")) {
            load(icon, href, true);
        }
    }

    static ReferenceKind preloaded_kind(std::string_view as) {
        for (const ReferenceKind kind : {image, script, font}) {
            if (as == name_of(kind)) {
                return kind;
            }
        }
        return as == "style" ? stylesheet : data;
    }

    void read_meta() {
        if (has_word(element_.value_of("http-equiv"), "refresh") && !is_in_noscript()) {
            if (const auto target = html::refresh_target(element_.value_of("content"))) {
                add(refresh, *target);
            }
        }
        const std::string_view name =
            element_.attribute("property").value_or(element_.value_of("name"));
        const std::string_view content = trim(element_.value_of("content"));
        if (is_one_of(name, "og:image og:image:url og:image:secure_url twitter:image") &&
            !content.empty()) {
            add(image, content).traits = named_only;
        }
    }

    void add_link(std::string_view attribute) {
        // Cloudflare hides a mail address behind this path, until its script puts the address back.
        if (const auto href = element_.attribute(attribute);
            href && !href->contains("/cdn-cgi/l/email-protection")) {
            Reference& reference = add(link, *href);
            reference.text = shortened(outline_->name_of(element_), 100);
            reference.traits.place = outline_->around(element_).place;
            if (const auto rel = element_.attribute("rel")) {
                reference.rel = shortened(lowercase(collapse_spaces(*rel)), 100);
                reference.traits.nofollow = robots::rel_is_nofollow(*rel);
            }
        }
    }

    void load(ReferenceKind kind, std::string_view written, bool is_optional = false) {
        if (has_room() && !written.empty() && html::names_a_resource(written)) {
            Reference& reference = add(kind, written);
            reference.traits.optional = is_optional || is_in_noscript();
            reference.text =
                shortened(collapse_spaces(element_.value_of("alt").substr(0, 400)), 100);
        }
    }

    void load_srcset(std::string_view attribute = "srcset") {
        html::find_srcset_references(element_.value_of(attribute),
                                     [this](std::string_view each) { load(image, each, true); });
    }

    /// What a lazy-loading script would load. A template's placeholder, or a mere name, is no URL.
    void load_from(std::string_view attribute, ReferenceKind kind) {
        const std::string_view value = element_.value_of(attribute);
        if (value.find_first_of("/.") != std::string_view::npos && !value.contains('{')) {
            load(kind, value, true);
        }
    }

    void load_lazily(ReferenceKind kind) {
        for (const std::string_view name : {"data-src", "data-lazy-src", "data-original"}) {
            load_from(name, kind);
        }
        for (const std::string_view name : {"data-srcset", "data-lazy-srcset"}) {
            if (!element_.value_of(name).contains('{')) {
                load_srcset(name);
            }
        }
    }

    void load_css(std::string_view css) {
        if (!css.empty()) {
            html::find_css_references(css, [this](std::string_view each) {
                const auto kind = kind_by_extension(each.substr(0, each.find_first_of("?#")));
                load(kind, each, kind != stylesheet);
            });
        }
    }

    Reference& add(ReferenceKind kind, std::string_view written) {
        if (!has_room()) {
            return overflow_;
        }
        found_.push_back(reference_of(kind, written, *resolver_));
        found_.back().element = element_;
        return found_.back();
    }

    bool has_room() const { return found_.size() < Examined::most_references; }
    bool is_in_noscript() const { return outline_->around(element_).in_noscript; }

    const Outline* outline_;
    html::Resolver* resolver_;
    dom::Node element_;
    References found_;
    /// Written to and never read.
    Reference overflow_;
};

}  // namespace

bool Reference::is_absolute() const {
    return starts_with_ignoring_case(written, "http://") ||
           starts_with_ignoring_case(written, "https://");
}

void Reference::point_to(Url target) {
    if (target.target().contains('%')) {
        url = target.normalized();
        if (url->target() != target.target()) {
            spelling = std::make_shared<const Url>(std::move(target).without_credentials());
        }
    } else {
        url = std::move(target).without_credentials();
    }
}

Reference reference_to(ReferenceKind kind, Url target, ReferenceTraits traits) {
    Reference reference{.kind = kind, .traits = traits};
    reference.point_to(std::move(target));
    return reference;
}

Reference reference_of(ReferenceKind kind, std::string_view written, html::Resolver& resolver) {
    written = trim(written);
    const auto [address, fragment] = split_once(written, '#');
    Reference reference{
        .kind = kind, .written = kept_part_of(written), .fragment = kept_part_of(fragment)};
    if (std::optional<Url> url = resolver.resolve(address)) {
        reference.point_to(std::move(*url));
    }
    return reference;
}

References references_in_head(const ResponseHead& head, const Url& url) {
    html::Resolver resolver(url, html::utf8());
    References found;
    const Answer answer{.status = head.status().value_or(0)};
    if (const auto location = head.find("location"); location && answer.is_redirect()) {
        found.push_back(reference_of(redirect, reference_in_location(*location), resolver));
    }
    if (answer.status == 200) {
        if (const auto target = html::refresh_target(head.find("refresh").value_or(""))) {
            found.push_back(reference_of(refresh, *target, resolver));
        }
        for (const std::string_view value : head.find_all("link")) {
            add_link_header(value, resolver, found);
        }
    }
    return found;
}

References references_in_tree(const Outline& outline, html::Resolver& resolver) {
    TreeReader reader(outline, resolver);
    for (const dom::Node element : outline.elements()) {
        reader.read(element);
    }
    return reader.take();
}

References references_in_stylesheet(std::string_view css, const Url& url) {
    References found;
    for (const Url& target : html::read_stylesheet(css, url)) {
        if (found.size() < Examined::most_references) {
            const ReferenceKind kind = kind_by_extension(target.path());
            found.push_back(
                reference_to(kind, target, ReferenceTraits{.optional = kind != stylesheet}));
        }
    }
    return found;
}

}  // namespace amble::audit
