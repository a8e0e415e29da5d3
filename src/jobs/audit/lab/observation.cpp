#include "jobs/audit/lab/observation.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

#include "engine/render/devtools.hpp"

namespace amble::audit {
namespace {

using render::flag_at;
using render::Json;
using render::member;
using render::number_at;

std::string string_at(const Json& object, const char* name) {
    return std::string(render::text_at(object, name));
}

std::uint32_t count_at(const Json& object, const char* name) {
    return static_cast<std::uint32_t>(std::max(number_at(object, name), 0));
}

std::optional<Duration> time_at(const Json& object, const char* name) {
    const Json& milliseconds = member(object, name);
    if (!milliseconds.is_number()) {
        return std::nullopt;
    }
    return Duration(static_cast<std::int64_t>(milliseconds.get<double>() * 1000));
}

template <class Read>
auto list_at(const Json& object, const char* name, Read read) {
    std::vector<decltype(read(object))> list;
    for (const Json& item : member(object, name)) {
        list.push_back(read(item));
    }
    return list;
}

std::string read_url(const Json& url) {
    return url.is_string() ? url.get<std::string>() : "";
}

ElementNote read_element(const Json& element) {
    return {string_at(element, "selector"), string_at(element, "text")};
}

Observation::Paint read_paint(const Json& paint) {
    return {.at = time_at(paint, "at").value_or(0s),
            .element = read_element(member(paint, "element")),
            .image = string_at(paint, "image"),
            .is_lazy = flag_at(paint, "isLazy"),
            .inserted = time_at(paint, "inserted"),
            .earlier_scripts = list_at(paint, "earlierScripts", read_url)};
}

Observation::File read_arrival(const Json& file) {
    return {string_at(file, "url"), time_at(file, "arrived").value_or(0s),
            flag_at(file, "blocksRendering")};
}

Observation::Run read_run(const Json& run) {
    return {string_at(run, "url"), time_at(run, "start").value_or(0s),
            time_at(run, "end").value_or(0s)};
}

LabSpeed::Image read_image(const Json& image) {
    return {.url = string_at(image, "url"),
            .selector = string_at(image, "selector"),
            .natural_width = count_at(image, "naturalWidth"),
            .natural_height = count_at(image, "naturalHeight"),
            .shown_width = count_at(image, "shownWidth"),
            .shown_height = count_at(image, "shownHeight")};
}

Violation read_violation(const Json& violation) {
    return {.rule = string_at(violation, "rule"),
            .impact = string_at(violation, "impact"),
            .help = string_at(violation, "help"),
            .description = string_at(violation, "description"),
            .help_url = string_at(violation, "helpUrl"),
            .count = count_at(violation, "count"),
            .first = read_element(member(violation, "first")),
            .message = string_at(violation, "message")};
}

}  // namespace

std::optional<Observation> read_observation(std::string_view json) {
    const Json seen = render::parse_message(json);
    if (!member(seen, "cls").is_number()) {
        return std::nullopt;
    }
    const Json& paint = member(seen, "largestPaint");
    return Observation{
        .first_paint = time_at(seen, "firstPaint"),
        .largest_paint = paint.is_object() ? std::optional(read_paint(paint)) : std::nullopt,
        .rivals = list_at(seen, "rivals", read_url),
        .cls = member(seen, "cls").get<double>(),
        .shifted = list_at(seen, "shifted", read_element),
        .files = list_at(seen, "files", read_arrival),
        .runs = list_at(seen, "runs", read_run),
        .images = list_at(seen, "images", read_image),
    };
}

std::optional<std::vector<Violation>> read_violations(std::string_view json) {
    const Json results = render::parse_message(json);
    if (!member(results, "violations").is_array()) {
        return std::nullopt;
    }
    return list_at(results, "violations", read_violation);
}

}  // namespace amble::audit
