#include "app/ui/saved_settings.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <sstream>

#include "base/hash.hpp"
#include "base/private_file.hpp"
#include "engine/gate/user_folders.hpp"

namespace amble::ui {
namespace {

namespace fs = std::filesystem;

void read_entry(const Path& folder, const std::string& flag, const toml::node& node,
                SavedSettings::Entry& entry) {
    entry.values.clear();
    if (const toml::array* list = node.as_array()) {
        for (const toml::node& item : *list) {
            entry.values.push_back(item.value_or(std::string()));
        }
        return;
    }
    const std::string text = node.value_or(std::string());
    entry.is_file = text == upload_name(flag);
    entry.values = {entry.is_file ? or_throw(read_file(folder / text)) : text};
}

void write_entry(toml::table& table, const std::string& flag, const SavedSettings::Entry& entry) {
    if (entry.values.size() == 1) {
        table.insert(flag, entry.is_file ? upload_name(flag) : entry.values.front());
        return;
    }
    toml::array list;
    list.insert(list.end(), entry.values.begin(), entry.values.end());
    table.insert(flag, std::move(list));
}

toml::table& table_within(toml::table& outer, const std::string& key) {
    return *outer.emplace<toml::table>(key).first->second.as_table();
}

toml::table parse_saved(const Path& file) {
    try {
        return toml::parse(or_throw(read_file(file)));
    } catch (const toml::parse_error& error) {
        // Its description may quote a secret.
        throw Failure(cannot_do(
            fmt::format("line {} of {} cannot be read", error.source().begin.line, file.string()),
            "mend it, or delete the file and enter the job's secrets again"));
    }
}

}  // namespace

SavedSettings SavedSettings::load(const Path& folder) {
    SavedSettings saved;
    if (!exists(folder / file_name)) {
        return saved;
    }
    const toml::table document = parse_saved(folder / file_name);
    const auto read_table = [&](const toml::table& table, std::string_view host) {
        for (const auto& [key, node] : table) {
            if (const std::string flag(key.str()); !node.is_table()) {
                Entry& entry = saved.entries[flag];
                read_entry(folder, flag, node, entry);
                entry.hosts.insert(entry.hosts.end(), host.empty() ? 0 : 1, std::string(host));
            }
        }
    };
    read_table(document, "");
    if (const toml::table* sites = document["site"].as_table()) {
        for (const auto& [host, node] : *sites) {
            read_table(node.is_table() ? *node.as_table() : toml::table(), host.str());
        }
    }
    return saved;
}

void SavedSettings::save(const Path& folder) const {
    toml::table document;
    for (const auto& [flag, entry] : entries) {
        if (entry.is_file) {
            save_privately(folder / upload_name(flag), entry.values.front());
        }
        if (entry.hosts.empty()) {
            write_entry(document, flag, entry);
        }
        for (const std::string& host : entry.hosts) {
            write_entry(table_within(table_within(document, "site"), host), flag, entry);
        }
    }
    std::ostringstream text;
    text << document << '\n';
    if (entries.empty()) {
        fs::remove(folder / file_name);
    } else {
        save_privately(folder / file_name, text.str());
    }
}

std::string id_of_job(const Path& workspace) {
    return fmt::format("{:016x}", hash64(fs::weakly_canonical(workspace).string()));
}

Path settings_folder_for(const Path& workspace) {
    return user_config_folder() / "jobs" / id_of_job(workspace);
}

std::string upload_name(std::string_view flag) {
    return fmt::format("{}.txt", flag);
}

void save_privately(const Path& file, std::string_view contents) {
    const Path draft = file.string() + ".new";
    fs::remove(draft);
    write_private_file(draft, contents);
    fs::permissions(file.parent_path(), fs::perms::owner_all);
    fs::rename(draft, file);
}

}  // namespace amble::ui
