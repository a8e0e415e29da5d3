// What the form shows, and what can be tried from it before a job starts.

#include <fmt/core.h>

#include <algorithm>

#include "app/ui/submission.hpp"
#include "base/text.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/store/good_copies.hpp"
#include "engine/store/page_queries.hpp"
#include "jobs/watch/compare/page_text.hpp"

namespace amble::ui {
namespace {

std::string_view type_of(const Option& option) {
    if (option.is(Option::path)) {
        return "file";
    }
    if (option.is_switch() || option.is(Option::repeatable)) {
        return option.is_switch() ? "tick" : "lines";
    }
    if (option.is(Option::secret) &&
        (option.name.contains("password") || option.name.contains("secret") ||
         option.is(Option::credential))) {
        return "password";
    }
    return option.value_name == "EMAIL" ? "email" : "text";
}

/// An option's help, such as "Most files; repeatable [1,000]", as a hint and a default.
FormField with_help(FormField field, const Option& option) {
    std::string_view help = option.help;
    if (const std::size_t bracket = help.rfind(" ["); help.ends_with(']')) {
        const std::string_view usual = help.substr(bracket + 2, help.size() - bracket - 3);
        field.example = field.example.empty() ? usual : field.example;
        help = help.substr(0, bracket);
    }
    if (field.hint.empty() && field.place == FormField::more && field.choices.empty()) {
        field.hint = help.substr(0, help.find("; repeatable"));
    }
    return field;
}

Json field_json(const JobType& job, const OfferedOption& offered) {
    const Option& option = *offered.option;
    const FormField field = with_help(offered.field, option);
    Json choices = Json::array();
    for (const auto& [value, label] : field.choices) {
        choices.push_back(Json::array({value, label}));
    }
    if (&option == &option::profile) {
        for (const Profile& profile : job.profiles({})) {
            const std::string_view label = profile.label.empty() ? profile.name : profile.label;
            choices.push_back(Json::array({choices.empty() ? "" : profile.name, label}));
        }
    }
    return {{"flag", option.name},
            {"label", field.label},
            {"type", choices.empty() ? type_of(option) : "menu"},
            {"hint", with_labels(std::string(field.hint), job)},
            {"example", field.example},
            {"choices", choices},
            {"is_hidden", option.is(Option::secret) || option.is(Option::path)},
            {"group", field.place == FormField::more ? offered.group : ""}};
}

/// By job.
Json fields_json() {
    Json fields;
    for (const JobType* job : job_types()) {
        Json& list = fields[std::string(job->name)] = Json::array();
        for (const OfferedOption& offered : offered_by(*job)) {
            list.push_back(field_json(*job, offered));
        }
    }
    return fields;
}

struct SamplePage {
    std::string url;
    std::string content;
    std::string type;
};

/// With no address, its first page that has a copy.
std::optional<SamplePage> sample_in(Workspace& workspace, const std::vector<Url>& addresses) {
    sql::Database& database = workspace.database();
    std::vector<PageRow> rows =
        addresses.empty()
            ? amble::list_pages(database, {.most = rows_at_once}, PageChoice::pages).rows
            : std::vector<PageRow>();
    for (const Url& url : addresses) {
        if (auto row = find_page_at(database, url.normalized().href())) {
            rows.push_back(std::move(*row));
        }
    }
    for (const PageRow& row : rows) {
        const PageRow copy = best_copy(database, row);
        if (!copy.place || !copy.redirect_to.empty()) {
            continue;
        }
        if (const auto rendering = load_rendering(database, copy.id)) {
            return SamplePage{copy.url, *rendering, "text/html; charset=utf-8"};
        }
        warc::StoredResponse stored = or_throw(workspace.archives().read(*copy.place));
        return SamplePage{copy.url, std::move(stored.content),
                          std::string(stored.head.find("Content-Type").value_or(""))};
    }
    return std::nullopt;
}

/// From the job that the form is for, or else from any other in the folder.
SamplePage sample_page(const Call& call) {
    const WorkspaceDirectory& directory = call.context.directory;
    const std::string address(trim(call.text("page")));
    const std::vector<Url> urls =
        address.empty() ? std::vector<Url>() : or_throw(Start::parse(address)).candidates();
    std::vector<std::string> names = urls.empty() ? std::vector<std::string>() : directory.names();
    if (!call.text("again").empty()) {
        names.insert(names.begin(), call.text("again"));
    }
    for (const std::string& name : names) {
        if (auto page = sample_in(*Workspace::open_to_read(directory.workspace(name)), urls)) {
            return std::move(*page);
        }
    }
    throw Failure(bad_input("no job here has stored that page",
                            "let the watch make its first visit, and then try a page of it"));
}

watch::PageFilter filter_in(const Call& call) {
    const JobType& job = job_of_kind("watch");
    Table table;
    for (const auto& field : call.input.at("flags").items()) {
        for (const std::string text : field.value()) {
            table[offered_option(job, field.key())].push_back({text, "--" + field.key()});
        }
    }
    try {
        return watch::PageFilter::read(Values({&table}));
    } catch (const Failure& failure) {
        throw Failure(Error{failure.error().kind, with_labels(failure.what(), job)});
    }
}

Json first_lines(const std::vector<std::string_view>& lines) {
    constexpr std::size_t most = 200;
    Json shown = Json::array();
    for (const std::string_view line : std::span(lines).first(std::min(lines.size(), most))) {
        shown.push_back(printable(shortened(line, 500)));
    }
    return {{"count", lines.size()}, {"lines", shown}};
}

}  // namespace

Json last_form(const Call& call) {
    if (call.text("job").empty()) {
        return {{"fields", fields_json()}};
    }
    const LastRun last = last_run_in(*call.open());
    return {{"fields", fields_json()},  {"kind", last.form.kind}, {"sites", last.form.sites},
            {"flags", last.form.flags}, {"kept", last.kept},      {"lacking", last.lacking},
            {"left_out", last.left_out}};
}

Json try_filters(const Call& call) {
    const watch::PageFilter filter = filter_in(call);
    const SamplePage page = sample_page(call);
    const watch::Body body{page.content, page.type};
    const watch::PageText filtered = text_of(body, filter);
    const std::string whole_text = text_of(body, {}).joined();
    const std::string kept_text = filtered.joined();
    const std::vector<std::string_view> kept = split(kept_text, "\n");
    const std::set<std::string_view> is_kept(kept.begin(), kept.end());
    std::vector<std::string_view> dropped = split(whole_text, "\n");
    std::erase_if(dropped, [&](std::string_view line) { return is_kept.contains(line); });
    return {{"url", page.url},
            {"is_watched", filter.urls.passes(page.url)},
            {"is_unmatched", filtered.is_unmatched},
            {"kept", first_lines(kept)},
            {"dropped", first_lines(dropped)}};
}

Json test_channels(const Call& call) {
    return {{"text", Submission::of(call).run(call.context.directory, {}, "--send-test").text()}};
}

Json start_practice_site(const Call& call) {
    return {{"url", call.context.practice_sites.url()}};
}

}  // namespace amble::ui
