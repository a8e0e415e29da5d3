#include "app/library/crawl_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "jobs/crawl/options.hpp"

namespace amble::library {
namespace {

/// Flags that the program itself acts on, and not the engine.
constexpr auto program_only =
    std::to_array<std::string_view>({"config", "json", "quiet", "cluster"});

const Option& setting_named(std::string_view name) {
    if (std::ranges::find(program_only, name) != program_only.end()) {
        throw Failure(bad_input(fmt::format("only the amble program takes --{}", name),
                                "leave the setting out"));
    }
    const OptionGroups known = crawl::options();
    if (const Option* option = find_option(known, name)) {
        return *option;
    }
    const std::string_view meant = likely_meant(name, option_names(known));
    throw Failure(bad_input(fmt::format("{} is not a setting", in_quotes(name)),
                            meant.empty() ? "`amble crawl --help` lists them"
                                          : fmt::format("did you mean {}?", meant)));
}

template <class Number>
std::string as_flag(const std::optional<Number>& number) {
    return number ? std::to_string(*number) : "";
}

std::string as_flag(const std::optional<std::chrono::milliseconds>& duration) {
    return duration ? fmt::format("{}ms", duration->count()) : "";
}

}  // namespace

Config config_for(const CrawlOptions& options) {
    Layer layer;
    const auto add = [&layer](const Option& option, const std::string& text) {
        layer.general[&option].push_back(make_value(option, text, std::string(option.name)));
    };
    for (const std::string& start : options.start) {
        add(option::start, start);
    }
    using Field = std::pair<const Option*, std::string>;
    for (const auto& [flag, text] : {Field{&option::name, options.name},
                                     {&option::contact, options.contact},
                                     {&option::info_url, options.info_url},
                                     {&option::delay, as_flag(options.delay)},
                                     {&option::max_pages, as_flag(options.max_pages)},
                                     {&option::max_depth, as_flag(options.max_depth)},
                                     {&option::max_time, as_flag(options.max_time)},
                                     {&option::dir, options.dir.string()}}) {
        if (!text.empty()) {
            add(*flag, text);
        }
    }
    for (const auto& [name, text] : options.settings) {
        add(setting_named(name), text);
    }
    // The callback is for pages, so that is all that is fetched unless a setting asks for more.
    Layer defaults{.origin = Layer::Origin::user_file};
    defaults.general[&crawl::option::pages_only].push_back({"true", "pages-only"});
    return Config({std::move(layer), std::move(defaults)});
}

}  // namespace amble::library
