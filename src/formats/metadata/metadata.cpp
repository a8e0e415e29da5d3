#include "formats/metadata/metadata.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "base/text.hpp"
#include "formats/dom/name_table.hpp"
#include "formats/metadata/byline.hpp"
#include "formats/metadata/linked_data.hpp"
#include "formats/metadata/values.hpp"

namespace amble::metadata {
namespace {

/// What `meta` elements tell. Of two for one thing, the earlier here is believed.
enum class Field : std::uint8_t {
    other,
    author,
    other_author,
    published,
    date,
    description,
    social_description,
    url,
};

/// The elements that a page's metadata is in.
class Declarations {
public:
    explicit Declarations(const dom::Document& document) {
        for (const dom::Node node : document.nodes()) {
            if (node.is("meta")) {
                add_meta(node);
            } else if (node.is("script") && starts_with_ignoring_case(trim(node.value_of("type")),
                                                                      "application/ld+json")) {
                scripts_.push_back(node);
            } else if (node.is("link") && canonical_.empty() &&
                       equals_ignoring_case(trim(node.value_of("rel")), "canonical")) {
                canonical_ = trim(node.value_of("href"));
            }
        }
    }

    const std::vector<dom::Node>& scripts() const { return scripts_; }
    std::string_view canonical() const { return canonical_; }

    /// The first value of `field` of which `tidy` leaves something.
    template <class Tidy>
    std::string first(Field field, Tidy tidy) const {
        for (auto [at, end] = values_.equal_range(field); at != end; ++at) {
            if (std::string value = tidy(at->second); !value.empty()) {
                return value;
            }
        }
        return {};
    }

    std::string authors(Field field) const {
        Authors authors;
        for (auto [at, end] = values_.equal_range(field); at != end; ++at) {
            authors.add(at->second);
        }
        return authors.joined();
    }

private:
    void add_meta(dom::Node meta) {
        constexpr std::size_t most_values = 200;
        static const dom::NameTable<Field> fields({
            {Field::author, "author citation_author"},
            {Field::other_author,
             "article:author byl dc.creator dcterms.creator og:article:author parsely-author "
             "sailthru.author"},
            {Field::published,
             "article:published_time citation_publication_date datepublished dc.date.issued "
             "dcterms.issued og:article:published_time og:published_time parsely-pub-date pubdate "
             "publish-date publish_date publishdate"},
            {Field::date,
             "citation_date date dc.date dc.date.created dcterms.created dcterms.date "
             "sailthru.date"},
            {Field::description, "description"},
            {Field::social_description,
             "dc.description dcterms.description og:description twitter:description"},
            {Field::url, "og:url"},
        });
        for (const std::string_view attribute : {"name", "property"}) {
            const Field field = fields[lowercase(trim(meta.value_of(attribute)))];
            if (field != Field::other && values_.size() < most_values) {
                values_.emplace(field, meta.value_of("content"));
            }
        }
    }

    std::multimap<Field, std::string_view> values_;
    std::vector<dom::Node> scripts_;
    std::string_view canonical_;
};

std::optional<Url> resolved(std::string_view reference, const std::optional<Url>& base) {
    return base ? base->resolve(reference) : Url::parse(reference);
}

/// Blogs and newspapers file an article under "/2024/05/01/".
std::string day_in_path(std::string_view path) {
    constexpr std::string_view shape = "/0000/00/00/";
    const auto fits = [](char c, char wanted) { return wanted == '0' ? is_digit(c) : c == wanted; };
    const auto found = std::ranges::search(path, shape, fits);
    return found.empty() ? "" : day_of(std::string_view(found.begin() + 1, found.end() - 1));
}

/// Sets an empty `value` to the first result of `sources` that is not empty.
template <class... Sources>
void fall_back(std::string& value, Sources... sources) {
    ((value.empty() ? void(value = sources()) : void()), ...);
}

}  // namespace

std::optional<Url> base_of(const dom::Document& document, const std::optional<Url>& url) {
    for (const dom::Node node : document.nodes()) {
        if (node.is("base") && node.has_attribute("href")) {
            const std::optional<Url> declared = resolved(node.value_of("href"), url);
            return declared ? declared : url;
        }
    }
    return url;
}

Metadata read(const dom::Document& document, const std::optional<Url>& url) {
    const Declarations declared(document);
    Metadata found = read_linked_data(declared.scripts());
    fall_back(
        found.author, [&] { return declared.authors(Field::author); },
        [&] { return declared.authors(Field::other_author); },
        [&] { return shown_author(document); });
    fall_back(
        found.published, [&] { return declared.first(Field::published, day_of); },
        [&] { return url ? day_in_path(url->path()) : ""; },
        [&] { return declared.first(Field::date, day_of); }, [&] { return shown_day(document); });

    // The `meta` element is what the page's author writes, and JSON-LD often just its first words.
    std::string linked_description = std::exchange(found.description, {});
    fall_back(
        found.description, [&] { return declared.first(Field::description, one_line); },
        [&] { return declared.first(Field::social_description, one_line); },
        [&] { return std::move(linked_description); });

    const auto absolute = [&](std::string_view reference) {
        const auto target =
            reference.empty() ? std::nullopt : resolved(reference, base_of(document, url));
        return target ? target->normalized().href() : std::string();
    };
    fall_back(
        found.canonical, [&] { return absolute(declared.canonical()); },
        [&] { return absolute(declared.first(Field::url, one_line)); });
    return found;
}

}  // namespace amble::metadata
