#include "app/manual/man_pages/man_page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/version.hpp"
#include "embedded/overview_roff.hpp"
#include "engine/settings/common_options.hpp"

namespace amble::manual {
namespace {

/// roff would take some characters for markup, and set others as glyphs that no shell knows.
std::string literal(std::string_view text) {
    constexpr std::string_view special = "\\-'`\"~^";
    constexpr auto escapes = std::to_array<std::string_view>(
        {"\\e", "\\-", "\\(aq", "\\(ga", "\\(dq", "\\(ti", "\\(ha"});
    std::string escaped = text.starts_with('.') ? "\\&" : "";
    for (const char c : text) {
        const std::size_t at = special.find(c);
        escaped += at == std::string_view::npos ? std::string_view(&c, 1) : escapes.at(at);
    }
    return escaped;
}

/// What help puts `in backticks` is bold.
std::string prose(std::string_view text) {
    std::string marked;
    for (bool is_code = false; !text.empty(); is_code = !is_code) {
        const auto [piece, rest] = split_once(text, '`');
        marked += is_code ? fmt::format("\\fB{}\\fR", literal(piece)) : literal(piece);
        text = rest;
    }
    return marked;
}

std::string heading_of_page(std::string_view name, std::string_view summary) {
    std::string title(name);
    std::ranges::transform(title, title.begin(),
                           [](char c) { return is_alpha(c) ? static_cast<char>(c - 32) : c; });
    // Flags must not be hyphenated, and lines that hold long ones cannot be justified.
    return fmt::format(
        ".TH {} 1 \"\" \"amble {}\" \"amble manual\"\n.nh\n.ad l\n.SH NAME\n{} \\- {}{}\n",
        literal(title), version(), literal(name), to_lower(summary.front()),
        literal(summary.substr(1)));
}

std::string flags_in(const OptionGroups& groups) {
    std::string text = groups.empty() ? "" : ".SH OPTIONS\n";
    for (const OptionGroup& group : groups) {
        if (groups.size() > 1) {
            text += fmt::format(".SS {}\n", prose(group.heading));
        }
        for (const Option* flag : group.options) {
            if (flag != &option::start) {
                text += fmt::format(".TP\n\\fB\\-\\-{}\\fR{}\\fI{}\\fR\n{}\n", literal(flag->name),
                                    flag->is_switch() ? "" : " ", literal(flag->value_name),
                                    prose(flag->help));
            }
        }
    }
    return text;
}

/// The end of a command's help has indented examples, and then perhaps notes.
struct Closing {
    std::string examples;
    std::string notes;
};

Closing closing_of(const cli::Command& command) {
    Closing closing;
    for (std::string_view rest = command.examples; !rest.empty();) {
        const std::string_view line = take_line(rest);
        if (line.starts_with("  ")) {
            closing.examples += literal(line.substr(2)) + "\n";
        } else {
            closing.notes += line.empty() ? ".PP\n" : prose(line) + "\n";
        }
    }
    return closing;
}

std::string related_to(const cli::Command& command) {
    std::string text = ".BR amble (1)";
    for (const cli::Command& job : cli::commands()) {
        if (command.takes_job && job.job) {
            text += fmt::format(",\n.BR amble\\-{} (1)", job.name);
        }
    }
    return text + "\n";
}

}  // namespace

std::string main_page() {
    std::string commands;
    for (const cli::CommandGroup& group : cli::command_groups()) {
        commands += fmt::format(".SS {}\n", prose(group.heading));
        for (const cli::Command& command : group.commands) {
            commands += fmt::format(".TP\n.BR amble\\-{} (1)\n{}.\n", literal(command.name),
                                    prose(command.summary));
        }
    }
    return heading_of_page("amble", "a web crawler that walks, doesn't run") +
           fmt::format(embedded::overview_roff, fmt::arg("commands", trim(commands)));
}

std::string command_page(const cli::Command& command) {
    const Closing closing = closing_of(command);
    return fmt::format(
        "{}.SH SYNOPSIS\n.B amble {}\n{}{}[FLAGS]\n.SH DESCRIPTION\n{}.\n{}{}"
        ".SH EXAMPLES\n.EX\n{}.EE\n.SH SEE ALSO\n{}",
        heading_of_page(fmt::format("amble-{}", command.name), command.summary),
        literal(command.name), literal(command.arguments), command.arguments.empty() ? "" : " ",
        prose(command.summary), closing.notes, flags_in(command.options), closing.examples,
        related_to(command));
}

}  // namespace amble::manual
