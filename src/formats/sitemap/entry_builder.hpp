#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/sitemap/reader.hpp"
#include "formats/sitemap/xml_parser.hpp"
#include "formats/url/url.hpp"

namespace amble::sitemap {

/// Also drops the no-break spaces, zero-width spaces and byte order marks that templates leave.
std::string_view trim_invisible(std::string_view text);

/// Makes an Entry of the elements inside one <url>, <sitemap>, <item> or <entry>.
class EntryBuilder {
public:
    /// `name` is the entry's own element.
    void begin(std::string_view name, Kind kind, const std::optional<Url>& base);
    void on_start(std::string_view name, Attributes attributes);
    void on_text(std::string_view text);
    void on_end();

    /// From `begin` until the entry's end tag or `take`.
    bool is_open() const { return !open_.empty(); }
    /// Whether this start tag begins the next entry, which means the current one lacks its end tag.
    bool is_next_entry(std::string_view name) const;

    /// The entry's URL as written, taken only from closed elements. Empty if there is none.
    std::string_view address() const;
    /// Nothing if the entry has no usable URL.
    std::optional<Entry> take();

private:
    enum class Element {
        // Elements that hold text. Among addresses, and among dates, the first non-empty one wins.
        address,
        permalink,
        entry,  ///< Some files put the address straight in <url> or <sitemap>.
        modified,
        published,
        image_address,
        news_name,
        news_language,
        news_title,
        news_date,
        // Elements that hold no text.
        image,
        news,
        publication,
        other,
    };

    static constexpr std::size_t text_elements = static_cast<std::size_t>(Element::image);

    Element classify(std::string_view name, Attributes attributes) const;
    Element classify_in_url(std::string_view name) const;
    Element classify_in_feed(std::string_view name, Attributes attributes) const;
    bool has_core_prefix(std::string_view name) const;
    void read_link(Attributes attributes);

    std::string& buffer(Element element) { return texts_[static_cast<std::size_t>(element)]; }
    std::string_view text(Element element) const;

    Kind kind_ = Kind::unknown;
    const std::optional<Url>* base_ = nullptr;
    std::string name_;
    std::vector<Element> open_;
    /// Each stops growing one byte past `longest_value`.
    std::array<std::string, text_elements> texts_;
    bool in_bare_image_ = false;
    bool has_children_ = false;
    Entry entry_;
};

}  // namespace amble::sitemap
