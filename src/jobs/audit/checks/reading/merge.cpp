#include "jobs/audit/checks/reading/merge.hpp"

#include <array>
#include <memory_resource>
#include <numeric>
#include <unordered_map>
#include <unordered_set>

#include "base/hash.hpp"

namespace amble::audit {
namespace {

/// Of one kind such as hreflang, which rules compare pair by pair.
constexpr std::size_t most_relations = 500;

bool is_relation(ReferenceKind kind) {
    return kind >= ReferenceKind::canonical && kind <= ReferenceKind::prev;
}

std::string_view bare_path(const Url& url) {
    std::string_view path = url.path();
    for (const std::string_view ending : {".html", "/index", "/"}) {
        path.remove_suffix(path.ends_with(ending) ? ending.size() : 0);
    }
    return path;
}

/// An app's router redirects without a load: it changes the address and shows another page. One
/// that only tidies the address, or follows the reader down an endless page, keeps the heading.
std::optional<Url> destination_of(const Rendered& rendered, const View& raw,
                                  const Response& response) {
    const bool was_rerouted = rendered.location &&
                              bare_path(*rendered.location) != bare_path(response.url) &&
                              (raw.h1().empty() || raw.h1() != response.seen->h1());
    return was_rerouted && !rendered.navigated_to ? rendered.location : rendered.navigated_to;
}

constexpr std::size_t kind_count = std::to_underlying(ReferenceKind::data) + 1;

/// Stable. References are large, so each is moved only once.
void sort_by_kind(References& references) {
    std::array<std::size_t, kind_count> places{};
    for (const Reference& reference : references) {
        ++places[std::to_underlying(reference.kind)];
    }
    std::exclusive_scan(places.begin(), places.end(), places.begin(), std::size_t{0});
    std::vector<Reference*> order(references.size());
    for (Reference& reference : references) {
        order[places[std::to_underlying(reference.kind)]++] = &reference;
    }
    References sorted;
    sorted.reserve(references.size());
    for (Reference* reference : order) {
        sorted.push_back(std::move(*reference));
    }
    references = std::move(sorted);
}

/// Equal for references that the audit need not tell apart. `target` numbers the URL.
std::uint64_t identity_of(const Reference& reference, std::uint32_t target) {
    const std::array<std::uint64_t, 6> parts{
        target,
        std::to_underlying(reference.kind),
        (reference.traits.optional ? 1U : 0U) + (2U * std::to_underlying(reference.traits.place)),
        hash64(reference.text),
        hash64(reference.rel),
        hash64(reference.fragment)};
    return hash64({reinterpret_cast<const char*>(parts.data()), sizeof parts});
}

/// What one version of a page refers to.
class Addresses {
public:
    explicit Addresses(const View& view) {
        for (const Reference& reference : view.references) {
            (reference.kind == ReferenceKind::link ? links_ : others_).insert(reference.address());
        }
    }

    /// A link is there only as a link.
    bool has(const Reference& reference) const {
        return links_.contains(reference.address()) ||
               (reference.kind != ReferenceKind::link && others_.contains(reference.address()));
    }

private:
    std::unordered_set<std::string_view> links_;
    std::unordered_set<std::string_view> others_;
};

}  // namespace

void merge_references(const View& raw, const View* rendered, const View& seen, Response& response) {
    References& merged = response.references;
    merged.reserve(merged.size() + raw.references.size() +
                   (rendered ? rendered->references.size() : 0));
    if (!rendered) {
        merged.insert(merged.end(), raw.references.begin(), raw.references.end());
        return;
    }
    const Addresses served(raw);
    const Addresses shown(*rendered);
    // A link whose text stays while its address changes was rewritten, as a CDN's script does.
    std::unordered_set<std::string_view> new_link_texts;
    for (const Reference& reference : rendered->references) {
        if (reference.kind == ReferenceKind::link && !served.has(reference) &&
            !reference.text.empty()) {
            new_link_texts.insert(reference.text);
        }
    }
    for (const Reference& reference : raw.references) {
        const bool was_rewritten = reference.kind == ReferenceKind::link && !shown.has(reference) &&
                                   new_link_texts.contains(reference.text);
        if (!was_rewritten && (!is_relation(reference.kind) || &seen == &raw)) {
            merged.push_back(reference);
        }
    }
    for (const Reference& reference : rendered->references) {
        merged.emplace_back(reference).traits.rendered_only = !served.has(reference);
    }
}

void add_browser_references(const Rendered& rendered, const View& raw, Response& response) {
    if (const std::optional<Url> target = destination_of(rendered, raw, response)) {
        response.references.push_back(reference_to(ReferenceKind::script_redirect, *target,
                                                   ReferenceTraits{.rendered_only = true}));
    }
    StringSet known;
    for (const Reference& reference : response.references) {
        if (is_resource(reference.kind) && !reference.traits.optional) {
            known.emplace(reference.address());
        }
    }
    for (const Rendered::Load& load : rendered.loads) {
        const Url url = load.url.normalized();
        // A browser tries /favicon.ico unasked.
        if (url != response.url && url.target() != "/favicon.ico" &&
            known.insert(url.href()).second) {
            response.references.push_back(
                reference_to(is_resource(load.kind) ? load.kind : ReferenceKind::data, load.url,
                             ReferenceTraits{.rendered_only = true}));
        }
    }
}

void keep_references(References& references, Examined& examined) {
    sort_by_kind(references);
    std::pmr::monotonic_buffer_resource memory;
    std::pmr::unordered_map<std::string_view, std::uint32_t, StringHash> numbers(references.size(),
                                                                                 &memory);
    std::pmr::unordered_set<std::uint64_t> kept(references.size(), &memory);
    std::array<std::size_t, kind_count> counts{};
    examined.references.reserve(references.size());
    for (const Reference& reference : references) {
        const std::size_t most =
            is_relation(reference.kind) ? most_relations : Examined::most_references;
        if (!reference.url || reference.url->href().size() > longest_url) {
            continue;
        }
        std::size_t& count = counts[std::to_underlying(reference.kind)];
        if (count >= most) {
            examined.has_unread_references = true;
            continue;
        }
        const auto [entry, is_new] = numbers.try_emplace(
            reference.url->href(), static_cast<std::uint32_t>(examined.targets.size()));
        if (is_new) {
            examined.targets.push_back(reference.spelling ? *reference.spelling : *reference.url);
        }
        if (kept.insert(identity_of(reference, entry->second)).second) {
            ++count;
            examined.references.push_back({entry->second, reference.kind, reference.traits,
                                           reference.text, reference.rel, reference.fragment});
        }
    }
}

}  // namespace amble::audit
