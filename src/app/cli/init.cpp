#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <iostream>

#include "app/cli/command.hpp"
#include "app/cli/job_setup.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "engine/gate/user_folders.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/settings/identity.hpp"
#include "tools/setup/user_settings.hpp"

namespace amble::cli {
namespace {

constexpr Switch new_key{"new-key", "Make an Ed25519 key, and sign requests with it"};

struct InitQuestion {
    const Option* option;
    std::string_view words;
};

constexpr auto init_questions = std::to_array<InitQuestion>({
    {&option::name, "Your bot's name, one word, for robots.txt"},
    {&option::contact, "An email address at which sites can reach you"},
    {&option::info_url, "The address of a page about the bot, if it has one"},
});

OptionGroups init_options() {
    return {{"Flags",
             {&option::name, &option::contact, &option::info_url, &option::sign_key, &new_key}}};
}

/// What is to be saved for an answer: nothing for "none". Throws `Failure` for a bad one.
std::string checked_answer(const Option& option, const Value& answer) {
    const std::string text = option.redact(trim(answer.text));
    if (text.empty() || equals_ignoring_case(text, "none")) {
        return {};
    }
    if (!is_valid_utf8(text)) {
        answer.refuse("this is not UTF-8", "type it again");
    }
    const Table table{{&option, {{text, answer.place}}}};
    read_identity(Values({&table}));
    return option.is(Option::path) ? std::filesystem::absolute(text).string() : text;
}

/// Nothing if the input has ended. At a terminal, a bad answer is asked for again.
std::optional<std::string> ask(const InitQuestion& question, const Value* saved) {
    const std::string current = saved ? saved->text : "";
    const bool is_typed = isatty(STDIN_FILENO) == 1;
    for (std::string line;;) {
        tell(fmt::format("{}{}: ", question.words, saved ? " [" + printable(current) + "]" : ""));
        const bool has_answer = !std::getline(std::cin, line).fail();
        tell(is_typed && has_answer ? "" : "\n");
        if (!has_answer) {
            return std::nullopt;
        }
        line = decode_text_file(line);
        try {
            return checked_answer(*question.option, {trim(line).empty() ? current : line,
                                                     std::string(question.option->name)});
        } catch (const Failure& failure) {
            if (!is_typed) {
                throw;
            }
            tell_error(failure.what());
        }
    }
}

setup::KeyValues ask_all(const Values& saved) {
    tell("Sites see these in every request. Enter keeps a value, and `none` removes it.\n");
    setup::KeyValues answers;
    for (const InitQuestion& question : init_questions) {
        const auto answer = ask(question, saved.find(*question.option));
        if (!answer && (answers.empty() || isatty(STDIN_FILENO) == 1)) {
            throw Failure(bad_input("there was no answer, so nothing was saved",
                                    "in a script, give --name, --contact and --info-url"));
        }
        if (!answer) {
            break;
        }
        answers.emplace(question.option->name, *answer);
    }
    return answers;
}

setup::KeyValues answers_in(const Table& flags) {
    setup::KeyValues answers;
    for (const auto& [option, values] : flags) {
        if (option != &new_key) {
            answers.emplace(option->name, checked_answer(*option, values.back()));
        }
    }
    return answers;
}

/// Throws `Failure` if the answers do not go with the rest of the file, such as its `user-agent`.
Identity identity_with(const setup::KeyValues& answers, const Values& saved) {
    Table merged;
    for (const Option* option :
         {&option::name, &option::contact, &option::info_url, &option::user_agent}) {
        const auto answer = answers.find(std::string(option->name));
        if (answer == answers.end()) {
            merged[option] = saved.all(*option);
        } else if (!answer->second.empty()) {
            merged[option] = {{answer->second, answer->first}};
        }
    }
    return read_identity(Values({&merged}));
}

Exit run_init(const Invocation& invocation) {
    expect_no_arguments(invocation);
    OptionGroups known = init_options();
    known.push_back({"", {&option::user_agent}});
    const Config config = load_config({}, known);
    const Values flags = invocation.values();
    setup::KeyValues answers =
        invocation.flags.empty() ? ask_all(config.general()) : answers_in(invocation.flags);
    const Identity identity = identity_with(answers, config.general());
    if (flags.get(new_key)) {
        const Value* named = flags.find(option::sign_key);
        if (named) {
            named->refuse("--new-key is given too", "choose one of the two");
        }
        const Path key_file = user_config_folder() / "signing-key.pem";
        setup::save_new_key(key_file);
        answers.emplace(option::sign_key.name, key_file.filename());
        tell(fmt::format("Made a key, {}. Keep it to yourself.\n", printable(key_file.string())));
    }
    const Path file = user_config_folder() / "config.toml";
    setup::save_keys(file, answers);
    tell(
        fmt::format("Saved in {}. Every request will say:\n  User-Agent: {}\n{}",
                    printable(file.string()), identity.user_agent,
                    identity.contact.empty() ? "" : fmt::format("  From: {}\n", identity.contact)));
    tell("`amble about crawl` writes the bot's page, and `amble doctor` checks this machine.\n");
    return Exit::done;
}

}  // namespace

Command init_command() {
    return {"init",
            "",
            "Ask for your bot's name, a contact and a page, and save them for every job",
            R"(  amble init
  amble init --name NoteBot --contact you@example.org --info-url https://example.org/bot
  amble init --new-key

With flags it asks nothing, and changes only those settings. `none` removes one.
)",
            init_options(),
            run_init};
}

}  // namespace amble::cli
