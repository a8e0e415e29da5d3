#include "tools/setup/user_settings.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <vector>

#include "base/private_file.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "engine/net/signing_key.hpp"

namespace amble::setup {
namespace {

namespace fs = std::filesystem;

std::string line_for(std::string_view key, std::string_view value) {
    std::string quoted;
    for (const char c : value) {
        quoted += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
    }
    return fmt::format("{} = \"{}\"\n", key, quoted);
}

/// As config files are read: in any case, and with _ for -.
std::string plain_key(std::string_view key) {
    std::string name = lowercase(key);
    std::ranges::replace(name, '_', '-');
    return name;
}

/// With their ends, so that joining them gives the text back.
std::vector<std::string> whole_lines(std::string_view text) {
    std::vector<std::string> lines;
    while (!text.empty()) {
        const auto [line, rest] = split_once(text, '\n');
        lines.push_back(std::string(line) + "\n");
        text = rest;
    }
    return lines;
}

}  // namespace

std::string with_keys(std::string_view document, const KeyValues& values) {
    std::vector<std::string> lines = whole_lines(document);
    KeyValues unplaced = values;
    for (const auto& [key, node] : toml::parse(document)) {
        const auto value = values.find(plain_key(key.str()));
        if (value == values.end()) {
            continue;
        }
        for (std::size_t line = key.source().begin.line; line <= node.source().end.line; ++line) {
            lines.at(line - 1).clear();
        }
        if (!value->second.empty()) {
            lines.at(key.source().begin.line - 1) = line_for(value->first, value->second);
        }
        unplaced.erase(value->first);
    }
    // New keys go first, since after a [table] they would be that table's.
    std::string text;
    for (const auto& [key, value] : unplaced) {
        text += value.empty() ? "" : line_for(key, value);
    }
    for (const std::string& line : lines) {
        text += line;
    }
    return text;
}

void save_keys(const Path& file, const KeyValues& values) {
    const Path target = fs::weakly_canonical(file);
    const bool is_new = !fs::exists(target);
    const std::string before = is_new ? "" : decode_text_file(or_throw(read_file(target)));
    const Path draft = target.string() + ".new";
    fs::remove(draft);
    write_private_file(draft, with_keys(before, values));
    if (!is_new) {
        fs::permissions(draft, fs::status(target).permissions());
    }
    fs::rename(draft, target);
}

void save_new_key(const Path& file) {
    if (fs::exists(file)) {
        throw Failure(bad_input(fmt::format("there is a key already, in {}", file.string()),
                                "use it with --sign-key, or move it away to make another"));
    }
    write_private_file(file, SigningKey::generate().to_pem());
}

}  // namespace amble::setup
