#include "jobs/audit/checks/reading/directives.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/word_list.hpp"
#include "jobs/audit/checks/reading/words.hpp"

namespace amble::audit {
namespace {

constexpr std::size_t longest_value = 2000;
constexpr std::size_t most_signals = 12;

bool is_heeded(std::string_view audience, std::string_view token) {
    return audience == "robots" || audience == "googlebot" || audience == token;
}

bool is_robot_name(std::string_view text) {
    return !text.empty() && !text.starts_with("max-") && !text.starts_with("unavailable") &&
           (is_alpha(text.front()) || text == "*") && !text.contains(' ');
}

/// What follows a colon is a value, as the "none" of "max-image-preview: none" is.
std::vector<std::string_view> words_in(std::string_view item) {
    const auto [name, value] = split_once(item, ':');
    return split(trim(name) == "max-snippet" && trim(value) == "0" ? "nosnippet" : name, " \t\n\r");
}

}  // namespace

std::string Directive::source() const {
    return in_header ? "the X-Robots-Tag header" : "the " + audience + " meta tag";
}

void Directives::add_header(std::string_view value, std::string_view token) {
    add_list(value, {.audience = "robots", .in_header = true}, token);
}

void Directives::add_meta(std::string_view name, std::string_view content, std::string_view token) {
    if (is_heeded(name, token)) {
        add_list(content, {.audience = std::string(name)}, token);
    }
}

void Directives::add_all(const Directives& others) {
    for (const Directive& directive : others.all_) {
        add(directive);
    }
}

const Directive* Directives::find(std::string_view word) const {
    const auto found = std::ranges::find(all_, word, &Directive::word);
    return found == all_.end() ? nullptr : &*found;
}

void Directives::add_list(std::string_view list, Directive context, std::string_view token) {
    const std::string lower = lowercase(list.substr(0, longest_value));
    const auto add_word = [&](std::string_view word) {
        context.word = word;
        add(context);
    };
    for (std::string_view item : split(lower, ",;")) {
        if (const auto [name, rest] = split_once(item, ':');
            item.contains(':') && is_robot_name(trim(name))) {
            context.audience = trim(name) == "*" ? "robots" : trim(name);
            item = rest;
        }
        if (!is_heeded(context.audience, token)) {
            continue;
        }
        for (const std::string_view word : words_in(item)) {
            if (word == "none" || word == "all") {
                add_word(word == "none" ? "noindex" : "index");
                add_word(word == "none" ? "nofollow" : "follow");
            } else if (is_one_of(word,
                                 "index noindex follow nofollow nosnippet noimageindex "
                                 "unavailable_after")) {
                add_word(word);
            }
        }
    }
}

/// Only known words for known audiences come here, so leaving out repeats bounds the list.
void Directives::add(const Directive& directive) {
    const bool is_repeat = std::ranges::any_of(all_, [&](const Directive& each) {
        return each.word == directive.word && each.audience == directive.audience &&
               each.in_header == directive.in_header;
    });
    if (!is_repeat) {
        all_.push_back(directive);
    }
}

void read_usage(UsageSignal::Source source, std::string_view value, std::vector<UsageSignal>& out) {
    const auto add = [&](UsageSignal::Use use, bool allowed) {
        if (out.size() < most_signals) {
            out.push_back({source, use, allowed});
        }
    };
    const std::string lower = lowercase(trim(value.substr(0, longest_value)));
    if (source == UsageSignal::Source::tdm_reservation) {
        if (lower == "0" || lower == "1") {
            add(UsageSignal::Use::training, lower == "0");
        }
        return;
    }
    for (const std::string_view item : split(lower, ",")) {
        const auto [name, answer] = split_once(item, '=');
        if (!is_one_of(trim(answer), "y yes n no")) {
            continue;
        }
        if (is_one_of(trim(name), "train-ai ai-train")) {
            add(UsageSignal::Use::training, trim(answer).starts_with('y'));
        } else if (trim(name) == "search") {
            add(UsageSignal::Use::search, trim(answer).starts_with('y'));
        }
    }
}

}  // namespace amble::audit
