#include "jobs/audit/checks/examine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "base/hash.hpp"
#include "base/quantity.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/html/charset.hpp"
#include "formats/html/empty_shell.hpp"
#include "formats/html/media_type.hpp"
#include "jobs/audit/checks/extractor.hpp"
#include "jobs/audit/checks/reading/main_text.hpp"
#include "jobs/audit/checks/reading/merge.hpp"
#include "jobs/audit/checks/reading/sniff.hpp"
#include "jobs/audit/checks/reading/words.hpp"
#include "jobs/audit/checks/rules/rule.hpp"

namespace amble::audit {
namespace {

constexpr std::size_t longest_field = 1000;

std::string content_type_of(const Fetched& fetched) {
    return fmt::format("{}", fmt::join(fetched.head.find_all("content-type"), ","));
}

std::string bot_check_in(const Fetched& fetched) {
    const int status = fetched.head.status().value_or(0);
    if (fetched.bot_check.empty() && (status == 402 || status == 429)) {
        return fmt::format("status {}", status);
    }
    return fetched.bot_check;
}

bool asks_for_https(const ResponseHead& head) {
    const std::string policy = lowercase(head.find("strict-transport-security").value_or(""));
    return std::ranges::any_of(split(policy, ";"), [](std::string_view part) {
        return part.starts_with("max-age") && part.find_first_of("123456789") != std::string::npos;
    });
}

Answer answer_of(const Fetched& fetched) {
    const ResponseHead& head = fetched.head;
    Answer answer{
        .purpose = fetched.purpose,
        .status = head.status().value_or(0),
        .error = fetched.error,
        .bot_check = bot_check_in(fetched),
        .media_type = printable(shortened(html::media_type(content_type_of(fetched)), 100)),
        .sniffed_type = html::sniff_type(fetched.body),
        .image = image_size(fetched.body),
        .size = fetched.wire_size.count > 0 ? fetched.wire_size : size_of(fetched.body),
        .decoded_size = size_of(fetched.body),
        .truncated = fetched.truncated,
        .first_byte = fetched.first_byte,
        .fetched_at = fetched.fetched_at,
        .body_hash = hash64(fetched.body),
        .has_hsts = asks_for_https(head),
        .validator_ignored = fetched.validator_ignored};
    if (fetched.head_only || fetched.truncated) {
        const Bytes declared{parse_unsigned(head.find("content-length").value_or("")).value_or(0)};
        answer.size = std::max(answer.size, declared);
    }
    for (const auto& [name, source] :
         {std::pair{"content-usage", UsageSignal::Source::content_usage},
          std::pair{"content-signal", UsageSignal::Source::content_signal},
          std::pair{"tdm-reservation", UsageSignal::Source::tdm_reservation}}) {
        for (const std::string_view value : head.find_all(name)) {
            read_usage(source, value, answer.usage);
        }
    }
    return answer;
}

/// `response` has only what the headers said so far.
Snapshot snapshot_of(const View& view, const Response& response) {
    const auto says = [&](std::string_view word) {
        return view.directives.has(word) || response.directives.has(word);
    };
    Snapshot snapshot{.title = shortened(view.title, longest_field),
                      .description = shortened(view.meta("description"), longest_field),
                      .h1 = std::string(view.h1()),
                      .noindex = says("noindex"),
                      .nofollow = says("nofollow"),
                      .words = count_words(view.text)};
    for (const References* references : {&view.references, &response.references}) {
        for (const Reference& reference : *references) {
            snapshot.internal_links += response.leads_within_site(reference) ? 1U : 0U;
            if (reference.kind == ReferenceKind::canonical && reference.url &&
                snapshot.canonical.empty()) {
                snapshot.canonical = reference.url->href().substr(0, longest_url);
            }
        }
    }
    return snapshot;
}

std::vector<std::uint32_t> anchors_in(const View& raw, const View& seen) {
    std::vector<std::uint32_t> hashes;
    const auto add = [&](const View& view) {
        for (const dom::Node element : view.outline->elements()) {
            for (const std::string_view name :
                 {element.value_of("id"), element.is("a") ? element.value_of("name") : ""}) {
                if (!name.empty() && view.outline->around(element).scope == 0) {
                    hashes.push_back(anchor_hash(name));
                }
            }
        }
    };
    add(seen);
    if (&raw != &seen && raw.outline) {
        add(raw);
    }
    std::ranges::sort(hashes);
    return {hashes.begin(), std::ranges::unique(hashes).begin()};
}

void judge(const Response& response, const Page* page, Examined& examined) {
    const EffectiveSettings effective =
        response.settings.effective(response.settings.matching(response.url.href()));
    const bool is_indexable = response.may_be_indexable();
    if (examined.answer.page) {
        examined.answer.page->was_judged_as_indexable = is_indexable;
    }
    CheckId id;
    for (const Rule* rule : all_rules()) {
        if (effective.checks[id.value].enabled && (is_indexable || !rule->only_indexable)) {
            Notes notes(effective, id);
            if (rule->on_response) {
                rule->on_response(response, notes);
            }
            if (rule->on_page && page) {
                rule->on_page(*page, notes);
            }
            std::ranges::move(std::move(notes).take(), std::back_inserter(examined.faults));
        }
        ++id.value;
    }
}

/// The pages of a gallery may differ in nothing but their pictures.
std::uint64_t hash_content(const View& seen) {
    std::string content = seen.text.empty() ? seen.source : seen.text;
    for (const dom::Node image : seen.outline->all("img")) {
        content.append("\n").append(image.value_of("src"));
    }
    return hash64(content);
}

/// `xml:lang` has no effect in a page that is sent as HTML.
std::string_view language_of(dom::Node root, const Answer& answer) {
    const bool is_xml = answer.media_type.ends_with("+xml");
    return trim(root.attribute("lang").value_or(is_xml ? root.value_of("xml:lang") : ""));
}

/// A page for missing addresses often repeats the address that was asked for.
std::uint64_t hash_gist(const View& seen, std::string_view main_text, const Url& url) {
    constexpr std::size_t longest = 2000;
    if (main_text.size() + seen.title.size() > longest) {
        return 0;
    }
    std::string gist = fmt::format("{}\n{}\n{}", seen.title, seen.h1(), main_text);
    for (const std::string_view echo : {url.target(), url.path().substr(1)}) {
        for (auto at = gist.find(echo); echo.size() > 1 && at != std::string::npos;
             at = gist.find(echo, at)) {
            gist.erase(at, echo.size());
        }
    }
    for (const dom::Node image : seen.outline->all("img")) {
        gist.append("\n").append(image.value_of("src"));
    }
    return hash64(gist);
}

void add_named_images(const StructuredData& data, const View& seen, References& references) {
    for (const std::string& written : data.images | std::views::take(Examined::most_references)) {
        if (auto url = written.size() <= longest_url ? seen.resolve(written) : std::nullopt) {
            references.push_back(reference_to(ReferenceKind::image, std::move(*url), named_only));
        }
    }
}

std::optional<View> read_rendering(const Response& response, const html::Encoding& encoding) {
    const std::optional<Rendered>& rendered = response.fetched.rendered;
    if (!rendered || rendered->html.empty()) {
        return std::nullopt;
    }
    return std::optional<View>(
        std::in_place, View::Version::rendered, to_valid_utf8(rendered->html),
        rendered->location.value_or(response.url), encoding, response.settings.token());
}

void describe_content(const View& seen, std::string_view main_text, const Url& url,
                      Answer& answer) {
    PageFacts& facts = *answer.page;
    facts.language = shortened(language_of(seen.outline->document().root(), answer), 100);
    facts.content_hash = hash_content(seen);
    facts.main_text_hash = hash64(main_text);
    facts.gist_hash = hash_gist(seen, main_text, url);
    facts.sketch = sketch_of(main_text);
}

void note_facts(const View& raw, const View& seen, const Response& response, Answer& answer) {
    answer.page = std::make_unique<PageFacts>();
    PageFacts& facts = *answer.page;
    facts.raw = snapshot_of(raw, response);
    if (&seen != &raw) {
        facts.rendered = snapshot_of(seen, response);
    }
    constexpr std::uint32_t most_words_of_a_shell = 50;
    facts.is_shell = facts.raw.words <= most_words_of_a_shell && html::is_empty_shell(raw.source);
    facts.unread = seen.refusal;
    for (const Extractor& extractor : response.settings.extractors()) {
        facts.extracted.push_back(extractor.values_in(seen.source, seen.tree()));
    }
    read_usage(UsageSignal::Source::tdm_reservation, seen.meta("tdm-reservation"), answer.usage);
}

void examine_page(Response& response, Examined& examined) {
    const Fetched& fetched = response.fetched;
    const std::string_view token = response.settings.token();
    html::DecodedDocument decoded = html::decode_document(fetched.body, content_type_of(fetched));
    const html::Encoding* labelled = html::encoding_labelled(decoded.charset);
    const html::Encoding& encoding = labelled ? *labelled : html::utf8();
    View raw(View::Version::served, std::move(decoded.text), response.url, encoding, token);
    std::optional<View> rendered = read_rendering(response, encoding);
    if (std::ranges::count(raw.head_order.strays, stray_canonical) > 0) {
        raw.ignore_canonicals_in_body();
        if (rendered) {
            rendered->ignore_canonicals_in_body();
        }
    }
    const View& seen = rendered && rendered->outline ? *rendered : raw;

    note_facts(raw, seen, response, examined.answer);
    PageFacts& facts = *examined.answer.page;

    // A search engine that reads noindex does not go on to see a script remove it.
    response.served_directives.add_all(raw.directives);
    response.directives.add_all(raw.directives);
    response.directives.add_all(seen.directives);
    response.seen = &seen;
    examined.has_unread_references =
        std::max(raw.references.size(), seen.references.size()) >= Examined::most_references;
    merge_references(raw, rendered ? &*rendered : nullptr, seen, response);
    if (fetched.rendered) {
        add_browser_references(*fetched.rendered, raw, response);
    }
    const StructuredData structured_data =
        seen.outline ? read_structured_data(*seen.outline) : StructuredData();
    add_named_images(structured_data, seen, response.references);
    keep_references(response.references, examined);
    if (!seen.outline) {
        judge(response, nullptr, examined);
        return;
    }
    const std::string main_text = main_text_of(*seen.outline);
    describe_content(seen, main_text, response.url, examined.answer);
    facts.anchors = anchors_in(raw, seen);
    const Page page{response,       facts,          raw, seen, *seen.outline, main_text,
                    raw.head_order, structured_data};
    judge(response, &page, examined);
}

}  // namespace

std::uint32_t anchor_hash(std::string_view name) {
    return static_cast<std::uint32_t>(hash64(name));
}

bool is_page(const Fetched& fetched) {
    return fetched.purpose == Purpose::page && fetched.head.status() == 200 && !fetched.head_only &&
           fetched.bot_check.empty() &&
           html::is_html(html::media_type(content_type_of(fetched)), fetched.body);
}

Examined examine(const Fetched& fetched, const SiteScope& scope, const Settings& settings) {
    Examined examined{.url = fetched.url.normalized(), .answer = answer_of(fetched)};
    if (examined.answer.status == 0 || !examined.answer.bot_check.empty()) {
        return examined;
    }
    Response response{fetched, examined.answer, examined.url,
                      scope,   settings,        references_in_head(fetched.head, examined.url)};
    for (const std::string_view value : fetched.head.find_all("x-robots-tag")) {
        response.directives.add_header(value, settings.token());
    }
    response.served_directives = response.directives;
    if (is_page(fetched)) {
        examine_page(response, examined);
    } else if (fetched.purpose == Purpose::outside || fetched.purpose == Purpose::probe) {
        std::erase_if(response.references,
                      [](const Reference& each) { return each.kind != ReferenceKind::redirect; });
        keep_references(response.references, examined);
    } else {
        if (response.is_ok() && examined.answer.media_type == "text/css") {
            std::ranges::move(references_in_stylesheet(fetched.body, examined.url),
                              std::back_inserter(response.references));
        }
        keep_references(response.references, examined);
        judge(response, nullptr, examined);
    }
    examined.answer.noindex = response.directives.has("noindex");
    return examined;
}

}  // namespace amble::audit
