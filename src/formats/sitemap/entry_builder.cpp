#include "formats/sitemap/entry_builder.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/sitemap/date.hpp"
#include "formats/sitemap/names.hpp"
#include "formats/sitemap/reader.hpp"
#include "formats/url/domain.hpp"

namespace amble::sitemap {
namespace {

constexpr auto invisible = std::to_array<std::string_view>({"\u00a0", "\u200b", utf8_bom});

std::optional<Url> read_relative(std::string_view text, const Url& base) {
    const std::string first_segment = lowercase(split_once(text, '/').first);
    if (first_segment.starts_with("www.") || are_www_twins(first_segment, base.authority())) {
        return base.resolve("//" + std::string(text));
    }
    const bool looks_like_a_path =
        text.starts_with('/') || (text.find_first_of("./?") != std::string_view::npos &&
                                  std::ranges::none_of(text, is_space));
    return looks_like_a_path ? base.resolve(text) : std::nullopt;
}

/// Parses trimmed `text`. The protocol requires an absolute URL, so other text is resolved against
/// `base` only if it looks like a path: "undefined" and "not a url" are rejected.
std::optional<Url> read_address(std::string_view text, const std::optional<Url>& base) {
    if (size_of(text) > longest_value) {
        return std::nullopt;
    }
    std::optional<Url> url = Url::parse(text);
    if (!url && base) {
        url = read_relative(text, *base);
    }
    return url;
}

void append_capped(std::string& buffer, std::string_view text) {
    buffer += text.substr(0, longest_value.count + 1 - buffer.size());
}

}  // namespace

std::string_view trim_invisible(std::string_view text) {
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view mark : invisible) {
            text.remove_prefix(text.starts_with(mark) ? mark.size() : 0);
            text.remove_suffix(text.ends_with(mark) ? mark.size() : 0);
        }
        text = trim(text);
    }
    return text;
}

void EntryBuilder::begin(std::string_view name, Kind kind, const std::optional<Url>& base) {
    kind_ = kind;
    base_ = &base;
    name_ = name;
    open_.assign(1, Element::entry);
    for (std::string& kept : texts_) {
        kept.clear();
    }
    has_children_ = false;
    const std::string_view local = local_name(name);
    const bool is_sitemap = local == "sitemap" || (local == "loc" && kind == Kind::index);
    entry_ = {.kind = is_sitemap ? Entry::Kind::sitemap : Entry::Kind::page};
}

void EntryBuilder::on_start(std::string_view name, Attributes attributes) {
    Element element = classify(name, attributes);
    if (element < Element::image && !text(element).empty()) {
        element = Element::other;  // A repeat.
    } else if (element == Element::news) {
        entry_.news.emplace();
    }
    if (open_.back() == Element::entry) {
        has_children_ = true;
        in_bare_image_ = name == "image";
        if (local_name(name) == "link") {
            read_link(attributes);
        }
    }
    open_.push_back(element);
}

void EntryBuilder::on_text(std::string_view text) {
    if (open_.back() < Element::image && (open_.back() != Element::entry || !has_children_)) {
        std::string& kept = buffer(open_.back());
        const auto* start = kept.empty() ? std::ranges::find_if_not(text, is_space) : text.begin();
        append_capped(kept, {start, text.end()});
    }
}

void EntryBuilder::on_end() {
    if (open_.back() == Element::image_address) {
        std::optional<Url> url = read_address(text(Element::image_address), *base_);
        if (url && entry_.images.size() < most_extensions) {
            entry_.images.push_back(std::move(*url));
        }
        buffer(Element::image_address).clear();
    }
    open_.pop_back();
}

bool EntryBuilder::is_next_entry(std::string_view name) const {
    // Home-made extensions have <image><url>.
    return name == name_ && (!in_bare_image_ || open_.size() != 2);
}

std::string_view EntryBuilder::address() const {
    for (const Element element : {Element::address, Element::permalink, Element::entry}) {
        if (const std::string_view found = text(element); !found.empty()) {
            return found;
        }
    }
    return {};
}

std::optional<Entry> EntryBuilder::take() {
    // Atom, unlike the other formats, allows any relative reference.
    const std::string_view written = address();
    const bool is_reference =
        kind_ == Kind::atom && *base_ && !written.empty() && size_of(written) <= longest_value;
    std::optional<Url> url =
        is_reference ? (*base_)->resolve(written) : read_address(written, *base_);
    if (url) {
        entry_.url = std::move(*url);
        entry_.date = text(Element::modified);
        if (entry_.date.empty()) {
            entry_.date = text(Element::published);
        }
        if (entry_.news) {
            entry_.news = {.publication = collapse_spaces(text(Element::news_name)),
                           .language = collapse_spaces(text(Element::news_language)),
                           .title = collapse_spaces(text(Element::news_title)),
                           .published = parse_date(text(Element::news_date))};
        }
    }
    open_.clear();
    return url ? std::optional(std::move(entry_)) : std::nullopt;
}

EntryBuilder::Element EntryBuilder::classify(std::string_view name, Attributes attributes) const {
    struct Child {
        Element parent;
        std::string_view name;
        Element element;
    };
    constexpr static auto extensions = std::to_array<Child>({
        {Element::image, "loc", Element::image_address},
        {Element::news, "publication", Element::publication},
        {Element::news, "title", Element::news_title},
        {Element::news, "publication_date", Element::news_date},
        {Element::publication, "name", Element::news_name},
        {Element::publication, "language", Element::news_language},
    });
    if (open_.back() == Element::entry) {
        return is_feed(kind_) ? classify_in_feed(name, attributes) : classify_in_url(name);
    }
    const auto* child = std::ranges::find_if(extensions, [&](const Child& known) {
        return known.parent == open_.back() && known.name == local_name(name);
    });
    return child == extensions.end() ? Element::other : child->element;
}

EntryBuilder::Element EntryBuilder::classify_in_url(std::string_view name) const {
    const std::string_view local = local_name(name);
    if (local == "loc") {
        return has_core_prefix(name) ? Element::address : Element::other;
    }
    if (local == "lastmod") {
        return Element::modified;
    }
    if (local == "image") {
        return Element::image;
    }
    return local == "news" ? Element::news : Element::other;
}

EntryBuilder::Element EntryBuilder::classify_in_feed(std::string_view name,
                                                     Attributes attributes) const {
    const std::string_view local = local_name(name);
    if (local == "link" && has_core_prefix(name)) {
        return Element::address;
    }
    if (local == "guid" && !equals_ignoring_case(attributes["isPermaLink"], "false")) {
        return Element::permalink;
    }
    if (local == "updated" || local == "modified") {
        return Element::modified;
    }
    const bool is_published =
        local == "pubdate" || local == "published" || local == "date" || local == "issued";
    return is_published ? Element::published : Element::other;
}

bool EntryBuilder::has_core_prefix(std::string_view name) const {
    const std::string_view prefix = prefix_of(name);
    return prefix.empty() || prefix == prefix_of(name_);
}

void EntryBuilder::read_link(Attributes attributes) {
    const std::string_view rel = trim(attributes["rel"]);
    const std::string_view href = trim_invisible(attributes["href"]);
    const std::string_view hreflang = trim(attributes["hreflang"]).substr(0, longest_value.count);
    if (href.empty() || !(rel.empty() || equals_ignoring_case(rel, "alternate"))) {
        return;
    }
    if (is_feed(kind_)) {
        // An Atom entry may link to several forms of itself, and the web page is the one to list.
        const std::string_view type = attributes["type"];
        const bool is_page = kind_ == Kind::atom && (type.empty() || type.contains("html"));
        std::string& kept = buffer(is_page ? Element::address : Element::permalink);
        append_capped(kept, kept.empty() ? href : "");
    } else if (!hreflang.empty() && entry_.alternates.size() < most_extensions) {
        if (std::optional<Url> url = read_address(href, *base_)) {
            entry_.alternates.push_back({std::string(hreflang), std::move(*url)});
        }
    }
}

std::string_view EntryBuilder::text(Element element) const {
    const std::string& kept = texts_[static_cast<std::size_t>(element)];
    // The text of an element that is still open may be cut short.
    if (kept.empty() ||
        (element != Element::image_address && std::ranges::count(open_, element) != 0)) {
        return {};
    }
    // Over-long text is not trimmed, so that it is still rejected for its length.
    return size_of(kept) > longest_value ? std::string_view(kept) : trim_invisible(kept);
}

}  // namespace amble::sitemap
