#include "formats/metadata/linked_data.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <deque>
#include <unordered_map>

#include "base/text.hpp"
#include "formats/dom/word_set.hpp"
#include "formats/html/entities.hpp"
#include "formats/metadata/values.hpp"

namespace amble::metadata {
namespace {

using Json = nlohmann::json;

/// Null unless `object` is an object that has it.
const Json* member(const Json& object, std::string_view name) {
    const auto found = object.find(name);
    return found == object.end() ? nullptr : &*found;
}

std::string_view string_in(const Json* value) {
    return value && value->is_string() ? value->get_ref<const std::string&>() : std::string_view();
}

/// Any property may have one value or a list of them.
std::span<const Json> values_of(const Json* value) {
    if (value && value->is_array()) {
        return value->get_ref<const Json::array_t&>();
    }
    return {value, value ? 1U : 0U};
}

/// Many generators escape these strings as if they were HTML.
std::string unescaped(std::string_view text) {
    constexpr std::size_t most_read = 8000;
    return html::decode(text.substr(0, most_read), html::TextKind::rcdata);
}

enum class Subject { other, page, work };

Subject subject_of(const Json& thing) {
    static const dom::WordSet works(
        "Book Course CreativeWork Dataset HowTo PodcastEpisode Question Recipe Report Review "
        "Thesis");
    Subject subject = Subject::other;
    for (const Json& each : values_of(member(thing, "@type"))) {
        std::string_view type = string_in(&each);
        type.remove_prefix(type.find_last_of("/:") + 1);
        const bool is_of_page = type != "Review" || member(thing, "headline") != nullptr;
        if (type.ends_with("Article") || type.ends_with("Posting") ||
            (works.has(type) && is_of_page)) {
            return Subject::work;
        }
        if (type.ends_with("Page") || type == "Product" || type == "VideoObject") {
            subject = Subject::page;
        }
    }
    return subject;
}

class Graph {
public:
    void add(std::string source) {
        // Line ends inside strings are a common mistake.
        std::ranges::replace_if(source, is_control, ' ');
        // So is a CDATA section, as for a script in XHTML.
        constexpr std::string_view opener = "<![CDATA[";
        if (const std::size_t at = source.find(opener); at < source.find('{')) {
            source = source.substr(0, source.rfind("]]>"));
            source.erase(0, at + opener.size());
        }
        const std::size_t start = std::min(source.find_first_of("{["), source.size());
        const std::size_t end = source.find_last_of("}]") + 1;
        const std::string_view json = std::string_view(source).substr(start, end - start);
        for (const Json& top :
             values_of(&scripts_.emplace_back(Json::parse(json, nullptr, false)))) {
            add_thing(top);
            for (const Json& thing : values_of(member(top, "@graph"))) {
                add_thing(thing);
            }
        }
    }

    /// The first article speaks for the page. Any others are those that it links to.
    Metadata describe() const {
        Metadata found;
        for (const Subject wanted : {Subject::work, Subject::page}) {
            const auto thing = std::ranges::find(
                things_, wanted, [](const Json* each) { return subject_of(*each); });
            if (thing != things_.end()) {
                fill(found, **thing);
            }
        }
        return found;
    }

private:
    void add_thing(const Json& thing) {
        things_.push_back(&thing);
        if (const Json* inner = member(thing, "mainEntity")) {
            things_.push_back(inner);
        }
        if (const std::string_view id = string_in(member(thing, "@id")); !id.empty()) {
            by_id_.try_emplace(id, &thing);
        }
    }

    void fill(Metadata& found, const Json& thing) const {
        constexpr std::size_t most_authors = 100;
        if (found.author.empty()) {
            Authors authors;
            const std::span<const Json> listed = values_of(member(thing, "author"));
            for (const Json& author : listed.first(std::min(listed.size(), most_authors))) {
                authors.add(unescaped(name_of(author)));
            }
            found.author = authors.joined();
        }
        for (const std::string_view name : {"datePublished", "dateCreated", "uploadDate"}) {
            if (found.published.empty()) {
                found.published = day_of(string_in(member(thing, name)));
            }
        }
        if (found.description.empty()) {
            found.description = one_line(unescaped(string_in(member(thing, "description"))));
        }
    }

    /// An author is a name, a thing with a name, or the id of such a thing.
    std::string_view name_of(const Json& author) const {
        const Json* name = member(author, "name");
        const auto known =
            by_id_.find(string_in(author.is_string() ? &author : member(author, "@id")));
        if (!name && known != by_id_.end()) {
            name = member(*known->second, "name");
        }
        const std::span<const Json> names = values_of(name);
        return string_in(names.empty() ? &author : &names.front());
    }

    std::deque<Json> scripts_;
    std::vector<const Json*> things_;
    std::unordered_map<std::string_view, const Json*> by_id_;
};

}  // namespace

Metadata read_linked_data(std::span<const dom::Node> scripts) {
    // Parsed JSON takes many times the memory of its source.
    std::size_t bytes_left = 1'000'000;
    Graph graph;
    for (const dom::Node script : scripts) {
        if (std::string source = script.text(); source.size() <= bytes_left) {
            bytes_left -= source.size();
            graph.add(std::move(source));
        }
    }
    return graph.describe();
}

}  // namespace amble::metadata
