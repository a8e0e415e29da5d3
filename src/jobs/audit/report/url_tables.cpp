// The tables "urls" and "links", each with a row for every URL, in the order of their ids.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "jobs/audit/checks/site/site.hpp"
#include "jobs/audit/report/contents.hpp"

namespace amble::audit {
namespace {

using Parents = std::vector<std::optional<UrlId>>;

/// For each URL, the one before it on a shortest path from the start page. A URL gets its parent
/// only once, from a URL already reached, so even redirect loops give a tree.
Parents find_parents(const Model& model, const Results& results) {
    Parents parents(model.size());
    const UrlId start = model.find(model.audit_context().start).value_or(UrlId{});
    std::vector<UrlId> queue{start};
    for (std::size_t next = 0; next < queue.size(); ++next) {
        const UrlId source = queue[next];
        if (!model.visit(source)) {
            continue;
        }
        for (const PackedReference& step : model.visit(source)->references) {
            const std::uint32_t clicks = step.kind == ReferenceKind::link ? 1 : 0;
            const bool is_shortest =
                results.metrics(step.target).depth == results.metrics(source).depth + clicks;
            if (is_navigation(step.kind) && is_shortest && step.target != start &&
                !parents[step.target.value]) {
                parents[step.target.value] = source;
                queue.push_back(step.target);
            }
        }
    }
    return parents;
}

std::string_view kind_of(const Visit* visit, const UrlMetrics& metrics) {
    if (visit && visit->answer.purpose == Purpose::page) {
        return "page";
    }
    if (!metrics.internal) {
        return "outside";
    }
    if (!visit) {
        return "unfetched";
    }
    return visit->answer.purpose == Purpose::probe ? "probe" : "file";
}

Json snapshot_json(const Snapshot& snapshot) {
    Json json = {{"words", snapshot.words}, {"links", snapshot.internal_links}};
    set_if_any(json, "title", snapshot.title);
    set_if_any(json, "description", snapshot.description);
    set_if_any(json, "h1", snapshot.h1);
    set_if_any(json, "canonical", snapshot.canonical);
    set_if_any(json, "noindex", snapshot.noindex);
    set_if_any(json, "nofollow", snapshot.nofollow);
    return json;
}

void add_page(Json& row, const PageFacts& page, const UrlMetrics& metrics) {
    row["seen"] = snapshot_json(page.seen());
    if (page.rendered) {
        row["raw"] = snapshot_json(page.raw);
    }
    row["score"] = metrics.link_score;
    row["outlinks"] = metrics.outlinks;
    set_if_any(row, "language", page.language);
    set_if_any(row, "reason", page.unread);
    if (!page.extracted.empty()) {
        row["extracted"] = page.extracted;
    }
}

void add_visit(Json& row, const Visit& visit) {
    const Answer& answer = visit.answer;
    row["status"] = answer.status;
    set_if_any(row, "type", answer.media_type);
    set_if_any(row, "reason", answer.error ? answer.error->cause : answer.bot_check);
    if (answer.status != 0) {
        row["size"] = answer.size.count;
    }
    if (answer.first_byte) {
        row["ms"] = std::chrono::round<std::chrono::milliseconds>(*answer.first_byte).count();
    }
    if (const std::optional<UrlId> target = visit.first(ReferenceKind::redirect)) {
        row["redirect"] = target->value;
    }
}

Json element_json(const ElementNote& note) {
    return printable(shortened(
        note.text.empty() ? note.selector : fmt::format("{} ({})", note.selector, note.text), 200));
}

Json lab_json(const Measurement& measurement) {
    const auto milliseconds = [](Duration time) {
        return std::chrono::round<std::chrono::milliseconds>(time).count();
    };
    Json json = Json::object();
    set_if_any(json, "failure", measurement.failure);
    if (const auto& speed = measurement.speed) {
        if (speed->lcp) {
            json["lcp"] = milliseconds(*speed->lcp);
            json["element"] = element_json(speed->lcp_element);
        }
        json["cls"] = std::round(speed->cls * 1000) / 1000;
        if (!speed->shifted.empty()) {
            json["shifted"] = element_json(speed->shifted.front());
        }
        json["tbt"] = milliseconds(speed->blocking_time);
        set_if_any(json, "script", shortened(speed->blocking_script, 300));
    }
    return json;
}

/// robots.txt and the sitemaps are read, but not as pages or files are. Gives their statuses, where
/// known.
std::map<UrlId, std::optional<int>> guide_files(const Model& model) {
    std::map<UrlId, std::optional<int>> files;
    const auto add = [&](const Url& url, std::optional<int> status) {
        if (const std::optional<UrlId> id = model.find(url); id && !model.visit(*id)) {
            files.emplace(*id, status);
        }
    };
    for (const RobotsFile& file : model.robots()) {
        add(file.url, file.status);
    }
    for (const SitemapFile& file : model.sitemaps()) {
        add(file.url, file.fault.empty() ? std::optional(200) : std::nullopt);
    }
    return files;
}

Json url_row(const Model& model, UrlId id, const UrlMetrics& metrics) {
    const Visit* visit = model.visit(id);
    Json row = {{"url", model.href(id)}, {"kind", kind_of(visit, metrics)}};
    set_if_any(row, "inlinks", metrics.inlinks);
    set_if_any(row, "sitemap", metrics.in_sitemap);
    set_if_any(row, "reason", model.text(model[id].reason));
    if (metrics.internal) {
        row["indexability"] = name_of(metrics.indexability);
    }
    if (metrics.internal && metrics.depth != UrlMetrics::unreached) {
        row["depth"] = metrics.depth;
    }
    if (visit) {
        add_visit(row, *visit);
    }
    if (const PageFacts* page = model.page(id)) {
        add_page(row, *page, metrics);
    }
    if (const auto found = model.measurements().find(id); found != model.measurements().end()) {
        row["lab"] = lab_json(found->second);
    }
    return row;
}

/// One reference for each kind and target other than the page itself: the first that has text.
std::vector<const PackedReference*> distinct_references(const Visit& visit, UrlId id) {
    std::vector<const PackedReference*> kept;
    for (const PackedReference& reference : visit.references) {
        if (reference.target != id) {
            kept.push_back(&reference);
        }
    }
    std::ranges::sort(kept, {}, [](const PackedReference* each) {
        return std::tuple(each->kind, each->target.value, each->text == TextId{}, each);
    });
    const auto repeats = std::ranges::unique(
        kept, {}, [](const PackedReference* each) { return std::pair(each->kind, each->target); });
    kept.erase(repeats.begin(), repeats.end());
    std::ranges::sort(kept);
    return kept;
}

bool is_worded_alike(const PackedReference& a, const PackedReference& b) {
    return a.text == b.text && a.rel == b.rel && a.kind == b.kind && a.traits == b.traits;
}

Json reference_json(const Model& model, const PackedReference& reference) {
    Json json = {{"to", reference.target.value}};
    if (reference.kind != ReferenceKind::link) {
        json["kind"] = name_of(reference.kind);
    }
    set_if_any(json, "text", model.text(reference.text));
    set_if_any(json, "rel", model.rel(reference));
    set_if_any(json, "scripted", reference.traits.rendered_only);
    return json;
}

}  // namespace

void write_urls(TableWriter& tables, const ReportInput& input) {
    const Parents parents = find_parents(input.model, input.results);
    const auto guides = guide_files(input.model);
    tables.begin("urls");
    for (const UrlId id : input.model.ids()) {
        const UrlMetrics& metrics = input.results.metrics(id);
        Json row = url_row(input.model, id, metrics);
        if (parents[id.value] && metrics.internal) {
            row["parent"] = parents[id.value]->value;
        }
        if (input.segment_of && metrics.internal) {
            set_if_any(row, "segment", input.segment_of(id));
        }
        if (const auto guide = guides.find(id); guide != guides.end()) {
            row["kind"] = "probe";
            row.erase("indexability");
            if (guide->second) {
                row["status"] = *guide->second;
            }
        }
        tables.add(json_text(row));
    }
}

// A link with the same wording as the previous link to its target is written as just the id.
void write_links(TableWriter& tables, const Model& model) {
    std::vector<const PackedReference*> last_to(model.size());
    tables.begin("links");
    for (const UrlId id : model.ids()) {
        Json row = Json::array();
        if (const Visit* visit = model.visit(id)) {
            for (const PackedReference* each : distinct_references(*visit, id)) {
                const PackedReference* last = std::exchange(last_to[each->target.value], each);
                row.push_back(last && is_worded_alike(*last, *each) ? Json(each->target.value)
                                                                    : reference_json(model, *each));
            }
        }
        tables.add(json_text(row));
    }
}

}  // namespace amble::audit
