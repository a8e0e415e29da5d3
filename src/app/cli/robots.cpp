#include <fmt/core.h>

#include <span>

#include "app/cli/command.hpp"
#include "app/cli/interrupt.hpp"
#include "app/cli/job_setup.hpp"
#include "app/cli/source.hpp"
#include "base/saved_text.hpp"
#include "base/terminal.hpp"
#include "base/text.hpp"
#include "formats/robots/problems.hpp"
#include "jobs/display.hpp"

namespace amble::cli {
namespace {

/// The rules, or why everything is denied.
using RulesOrDenial = std::expected<robots::Rules, std::string>;

RulesOrDenial rules_from_file(const Invocation& invocation, const std::string& source) {
    const Identity identity =
        read_identity(load_config(invocation, with_fetch_options({})).general());
    const std::string file = read_source(invocation, source).content;
    if (const std::string_view kind = document_format(file); !kind.empty()) {
        throw Failure(bad_input(fmt::format("{} is {}", source, kind), "save it as plain text"));
    }
    for (const robots::Problem& problem : robots::find_problems(file)) {
        const std::string line = problem.line > 0 ? fmt::format(":{}", problem.line) : "";
        tell_warning(fmt::format("{}{}: {}", source, line, problem.description));
    }
    return robots::Rules::parse(file, identity.name, robots::NameMatch::leading_token);
}

RulesOrDenial rules_from_site(const Invocation& invocation, const std::string& url) {
    const Settings settings = settings_for(invocation, url);
    Display display(true);
    return or_throw(StandaloneFetch(settings, display).robots_rules(catch_interrupts()));
}

Url url_to_check(const std::string& argument, const std::optional<Url>& site) {
    // The host plays no part in a verdict, so a path will do.
    const auto path =
        argument.starts_with('/') ? Url::parse("http://site.invalid" + argument) : std::nullopt;
    const Url url = path ? path->normalized() : or_throw(Start::parse(argument)).url;
    if (!path && site && site->host() != url.host()) {
        tell_warning(fmt::format("{} has a robots.txt of its own; this is that of {}", url.host(),
                                 site->host()));
    }
    return url;
}

Exit run_robots(const Invocation& invocation) {
    const std::vector<std::string>& arguments = invocation.arguments;
    const auto site = arguments.empty() ? std::nullopt : as_url(arguments.front());
    if (arguments.size() < (site ? 1 : 2)) {
        throw Failure(bad_input("there is no URL to check",
                                "write it like `amble robots robots.txt /a/path`"));
    }
    // A lone URL is checked against its own site's rules.
    const auto asked = std::span(arguments).subspan(arguments.size() == 1 ? 0 : 1);
    std::vector<Url> urls;
    for (const std::string& argument : asked) {
        urls.push_back(url_to_check(argument, site));
    }
    const RulesOrDenial rules = site ? rules_from_site(invocation, arguments.front())
                                     : rules_from_file(invocation, arguments.front());
    bool any_is_denied = false;
    for (std::size_t i = 0; i < urls.size(); ++i) {
        const robots::Verdict verdict =
            rules ? rules->check(urls[i]) : robots::Verdict{false, 0, rules.error()};
        any_is_denied = any_is_denied || !verdict.allowed;
        print(fmt::format("{}\t{}\t{}\n", verdict.allowed ? "allow" : "deny", printable(asked[i]),
                          verdict.rule.empty() ? "(no rule applies)" : printable(verdict.rule)));
    }
    if (const auto delay = rules ? rules->crawl_delay() : std::nullopt) {
        tell(fmt::format("It also asks for a Crawl-delay of {}.\n", format_duration(*delay)));
    }
    return any_is_denied ? Exit::answer_is_no : Exit::done;
}

}  // namespace

Command robots_command() {
    return {"robots",
            "FILE|URL URL...",
            "Say whether a robots.txt allows URLs, and which line decides",
            R"(  amble robots robots.txt /shop/ /search?q=tea --name NoteBot
  amble robots https://example.com/robots.txt https://example.com/private/
  amble robots https://example.com/private/

Prints `allow` or `deny`, the URL and the deciding line, between tabs. Exits 1 if any is denied.
)",
            with_fetch_options({}),
            run_robots};
}

}  // namespace amble::cli
