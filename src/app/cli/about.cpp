#include <fmt/core.h>

#include <algorithm>

#include "app/cli/command.hpp"
#include "app/cli/job_setup.hpp"
#include "base/terminal.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/settings/parsers.hpp"
#include "engine/store/workspace.hpp"
#include "tools/about/public_page.hpp"

namespace amble::cli {
namespace {

enum class AboutFormat { markdown, html, key_directory, key_headers };

Result<AboutFormat> parse_about_format(std::string_view text) {
    using enum AboutFormat;
    return parse_choice<AboutFormat>(text, {{"markdown", markdown},
                                            {"md", markdown},
                                            {"html", html},
                                            {"key-directory", key_directory},
                                            {"key-headers", key_headers}});
}

constexpr TypedOption about_format{
    "format", "markdown|html|key-directory|key-headers", parse_about_format,
    "The page as Markdown [default] or HTML; its keys, or their signatures"};
constexpr TypedOption about_out{"out", "DIR", parse_path,
                                "Write the page, and any key directory, into a web root"};

/// A job that starts at one host is described as that host sees it.
std::string only_host_of(const std::vector<Start>& starts, const Values& values) {
    const bool has_one = !starts.empty() && !values.find(option::seeds) &&
                         std::ranges::all_of(starts, [&](const Start& start) {
                             return start.url.host() == starts.front().url.host();
                         });
    return has_one ? std::string(starts.front().url.host()) : "";
}

std::vector<SigningKey> keys_in(const PerSite<SiteSettings>& sites) {
    std::map<std::string, SigningKey> by_id;
    const auto add = [&by_id](const SiteSettings& site) {
        if (const auto& signer = site.identity.signer) {
            by_id.emplace(signer->key.id(), signer->key);
        }
    };
    add(sites.general);
    for (const auto& [host, site] : sites.by_host) {
        add(site);
    }
    std::vector<SigningKey> keys;
    keys.reserve(by_id.size());
    for (const auto& [id, key] : by_id) {
        keys.push_back(key);
    }
    return keys;
}

void write_public_file(const Path& file, std::string_view contents, std::string_view advice = {}) {
    std::error_code writing_will_tell;
    create_directories(file.parent_path(), writing_will_tell);
    replace_file(file, contents);
    tell(fmt::format("Wrote {}{}.\n", printable(file.string()), advice));
}

/// As lines. Empty if there is no origin to sign for.
std::string signed_headers(const std::vector<SigningKey>& keys, const Identity& identity) {
    std::string lines;
    if (const auto page = Url::parse(identity.info_url); page && page->is_https()) {
        for (const auto& [name, value] : key_directory_headers(keys, *page, wall_time())) {
            lines += fmt::format("{}: {}\n", name, value);
        }
    }
    return lines;
}

void write_key_directory(const Path& web_root, const std::vector<SigningKey>& keys,
                         std::string_view headers) {
    const Path file = web_root / key_directory_path.substr(1);
    write_public_file(file, key_directory(keys),
                      fmt::format("; serve it as {}", key_directory_type));
    if (headers.empty()) {
        tell_warning(
            "the key directory is not signed, and Cloudflare takes only a signed one; give an "
            "https --info-url");
        return;
    }
    write_public_file(
        file.string() + ".headers", headers,
        fmt::format("; serve the directory with these headers, and write them again before {}",
                    format_time(wall_time() + key_directory_lifetime, "%F")));
}

/// Where none is named: the job of the workspace of `--dir`, or else the default job.
const JobType& job_to_describe(const Invocation& invocation) {
    if (invocation.job) {
        return *invocation.job;
    }
    if (!invocation.arguments.empty()) {
        throw Failure(
            bad_input(fmt::format("{} is not a job", in_quotes(invocation.arguments.front())),
                      fmt::format("name {} first", job_names_in_words())));
    }
    const Value* dir = invocation.values().find(option::dir);
    const JobType* own = dir && Workspace::exists_at(dir->text)
                             ? find_job_type(Workspace::open_to_read(dir->text)->job())
                             : nullptr;
    const JobType& job = own ? *own : *job_types().front();
    tell(fmt::format("No job was named, so this is the page of `amble {}`.\n", job.name));
    return job;
}

Exit run_about(const Invocation& invocation) {
    const JobType& job = job_to_describe(invocation);
    const Config config = config_to_describe(invocation, job);
    const AboutFormat format = invocation.values().get(about_format, AboutFormat::markdown);
    const Path out = invocation.values().get(about_out);
    const Settings settings =
        read_settings(config, job.profiles(config), config.general().list(option::start));
    const about::Conduct conduct =
        about::conduct_of(job, settings, only_host_of(settings.starts, config.general()));
    const std::vector<SigningKey> keys = keys_in(settings.sites);
    const bool is_page = format == AboutFormat::markdown || format == AboutFormat::html;
    if (!is_page && keys.empty()) {
        throw Failure(bad_input("there is no key to publish",
                                "give --sign-key, or make one with `amble init --new-key`"));
    }
    const std::string headers = signed_headers(keys, conduct.site.identity);
    if (format == AboutFormat::key_headers && headers.empty()) {
        throw Failure(bad_input("the key directory has no origin to be signed for",
                                "give an https --info-url, whose host will serve it"));
    }
    if (conduct.site.identity.contact.empty() && is_page) {
        tell_warning("the page names nobody to write to; give --contact, or run `amble init`");
    }

    const about::Document page = about::public_page(conduct);
    const bool is_html = format == AboutFormat::html;
    const std::string text = is_html ? page.to_html() : page.to_markdown();
    if (out.empty()) {
        const std::string of_keys =
            format == AboutFormat::key_headers ? headers : key_directory(keys);
        print(is_page ? text : of_keys);
        return Exit::done;
    }
    if (is_page) {
        write_public_file(out / (is_html ? "bot.html" : "bot.md"), text);
    }
    if (!keys.empty()) {
        write_key_directory(out, keys, headers);
    }
    return Exit::done;
}

}  // namespace

Command about_command() {
    return {.name = "about",
            .arguments = with_job_choice("", ""),
            .summary = "Write the bot's public page, from the settings that the job would run with",
            .examples = R"(  amble about watch --name NoteBot --contact you@example.org --delay 7s
  amble about crawl --config research.toml --format html > bot.html
  amble about crawl --sign-key key.pem --format html --out /var/www/html

It takes every flag of the job, as `amble JOB --help` lists them.
)",
            .options = {{"Flags", {&about_format, &about_out}}, about::wording_options()},
            .run = run_about,
            .takes_job = true,
            .may_lack_job = true};
}

}  // namespace amble::cli
