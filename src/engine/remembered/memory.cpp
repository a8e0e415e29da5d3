// The fact has a line for each item: its kind and its fields, percent-encoded, with tabs between.
//   value  LAYER HOST OPTION TEXT COPY     HOST is empty for the whole job
//   empty  LAYER HOST OPTION               a list that is set to nothing
//   secret -     HOST OPTION
//   login  -     HOST
//   listed -     HOST

#include "engine/remembered/memory.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/hash.hpp"
#include "base/quantity.hpp"
#include "engine/settings/described_flags.hpp"
#include "engine/settings/seed_file.hpp"
#include "engine/store/host_notes.hpp"
#include "engine/store/request_log.hpp"
#include "engine/store/start_rows.hpp"
#include "engine/store/workspace_files.hpp"
#include "formats/url/percent.hpp"

namespace amble {
namespace {

namespace fs = std::filesystem;

void add_line(std::string& text, std::initializer_list<std::string_view> fields) {
    for (const std::string_view field : fields) {
        append_percent_encoded(text, field, encode_set::c0_control.with("%"));
        text += '\t';
    }
    text.back() = '\n';
}

std::array<std::string, 6> fields_of(std::string_view line) {
    std::array<std::string, 6> fields;
    for (std::string& field : fields) {
        const auto [first, rest] = split_once(line, '\t');
        field = percent_decode(first);
        line = rest;
    }
    return fields;
}

bool is_file(const Path& path) {
    std::error_code missing;
    return path != "-" && is_regular_file(path, missing);
}

/// A file's name as any later run can use it. "-" for what can be read only once.
std::string lasting_name(const std::string& path) {
    const bool is_stream = path.starts_with("/dev/fd/") || path == "/dev/stdin" ||
                           path.starts_with("/proc/") || !is_file(path);
    return is_stream ? "-" : fs::absolute(path).string();
}

Value remembered_value(const Option& option, std::string text) {
    Value value =
        make_value(option, std::move(text), fmt::format("the remembered --{}", option.name));
    value.is_remembered = true;
    return value;
}

/// Returns the copy's name. Unless it holds a password, it is the same byte for byte, so that a
/// cluster takes it for the same list.
std::string copy_list(const Path& lists, const Option& option, const Value& value) {
    std::string bytes = value.read_file();
    const std::string text = text_of_list(bytes, value.text).value_or(bytes);
    if (std::string redacted = without_logins(text); redacted != text) {
        bytes = std::move(redacted);
    }
    std::string name = fmt::format("{}.{:016x}", option.name, hash64(bytes));
    if (!is_file(lists / name)) {
        std::error_code writing_will_tell;
        create_directory(lists, writing_will_tell);
        replace_file(lists / name, bytes);
    }
    return name;
}

/// The files whose names end as `copy_list` ends them.
std::vector<Path> copies_in(const Path& lists) {
    std::error_code none;
    std::vector<Path> files(fs::directory_iterator(lists, none), fs::directory_iterator{});
    std::erase_if(files, [](const Path& file) { return file.extension().string().size() != 17; });
    return files;
}

/// The record has a file's name as it was typed, and not the folder that it was typed in.
std::string likely_path(const Path& workspace, const std::string& typed) {
    const Path beside = fs::weakly_canonical(workspace).parent_path() / typed;
    return typed != "-" && is_file(beside) ? beside.string() : typed;
}

void take_recorded(const Path& workspace, Table& table) {
    for (auto& [option, values] : table) {
        // The record is sorted, and among these the last one wins. People write the general first.
        if (option->is(Option::pairs)) {
            std::ranges::stable_sort(values, {}, [](const Value& value) {
                return std::pair(value.text.contains('@'),
                                 !split_once(value.text, '=').first.contains('*'));
            });
        }
        for (Value& value : values) {
            const bool is_path = option->is(Option::path);
            value = remembered_value(*option,
                                     is_path ? likely_path(workspace, value.text) : value.text);
        }
    }
}

/// For a workspace that version 0.1 wrote, or that `amble fsck --repair` rebuilt.
SettingsMemory from_last_run(Workspace& workspace, const OptionGroups& options) {
    sql::Database& database = workspace.database();
    Layer layer = described_flags(latest_settings(database), options);
    // A crawl's purpose was kept by itself, so the last run may not have been given it.
    const auto purpose = workspace.fact<std::optional<std::size_t>>("purpose");
    if (const Option* option = find_option(options, "purpose"); option && purpose) {
        layer.general[option] = {{std::string(split(option->value_name, "|").at(*purpose))}};
    }
    take_recorded(workspace.folder(), layer.general);
    for (auto& [host, table] : layer.sites) {
        take_recorded(workspace.folder(), table);
    }
    SettingsMemory memory;
    for (const Path& copy : copies_in(workspace.folder() / workspace_file::remembered_lists)) {
        if (const Option* option = find_option(options, copy.stem().string())) {
            layer.general[option].push_back(remembered_value(*option, copy));
            memory.originals[copy] = "-";
        }
    }
    memory.layers = {std::move(layer)};
    if (const StringSet hosts = load_credentialed_hosts(database); !hosts.empty()) {
        for (const Start& start : load_starts(database)) {
            if (hosts.contains(start.url.host())) {
                memory.logins.emplace(start.url.host());
            }
        }
    }
    return memory;
}

}  // namespace

SettingsMemory SettingsMemory::load(Workspace& workspace, const OptionGroups& options) {
    const auto stored = workspace.fact<std::optional<std::string>>(fact_name);
    if (!stored) {
        return from_last_run(workspace, options);
    }
    SettingsMemory memory;
    std::map<std::uint64_t, Layer> by_rank;
    for (const std::string_view line : split(*stored, "\n")) {
        auto [kind, rank, host, name, text, copy_name] = fields_of(line);
        const Option* option = find_option(options, name);
        if (kind == "login" || kind == "listed") {
            (kind == "login" ? memory.logins : memory.listed_hosts).insert(host);
        } else if (option && kind == "secret") {
            memory.secrets.emplace(host, option);
        } else if (option && option->is_remembered()) {
            auto& values = by_rank[parse_unsigned(rank).value_or(0)].table_of(host)[option];
            const Path copy = workspace.folder() / workspace_file::remembered_lists / copy_name;
            if (!is_file(text) && is_file(copy)) {
                memory.originals[copy] = std::exchange(text, copy);
            }
            if (kind == "value") {
                values.push_back(remembered_value(*option, text));
            }
        }
    }
    for (auto& [rank, layer] : by_rank) {
        memory.layers.push_back(std::move(layer));
    }
    return memory;
}

void SettingsMemory::save(Workspace& workspace) const {
    const Path lists = workspace.folder() / workspace_file::remembered_lists;
    std::string text = "\n";
    std::set<std::string> copies;
    const Config config(layers);
    for (const auto& [layer, host, option, values] : config.in_force()) {
        const std::string rank = std::to_string(&layer - config.layers().data());
        if (values.empty()) {
            add_line(text, {"empty", rank, host, option.name});
        }
        for (const Value& value : values) {
            std::string kept = option.redact(value.text);
            std::string copy;
            if (option.is(Option::list_file)) {
                kept = originals.contains(kept) ? originals.at(kept) : lasting_name(kept);
                copy = *copies.insert(copy_list(lists, option, value)).first;
            } else if (option.is(Option::path) && exists(Path(kept))) {
                kept = lasting_name(kept);
            }
            add_line(text, {"value", rank, host, option.name, kept, copy});
        }
    }
    for (const auto& [host, option] : secrets) {
        add_line(text, {"secret", "", host, option->name});
    }
    for (const auto& [kind, hosts] : {std::pair{"login", &logins}, {"listed", &listed_hosts}}) {
        for (const std::string& host : *hosts) {
            add_line(text, {kind, "", host});
        }
    }
    workspace.set_fact(fact_name, text);
    workspace.commit();
    for (const Path& copy : copies_in(lists)) {
        if (std::error_code left; !copies.contains(copy.filename())) {
            fs::remove(copy, left);
        }
    }
}

}  // namespace amble
