#include "app/ui/fields.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "app/ui/saved_settings.hpp"
#include "base/text.hpp"

namespace amble::ui {
namespace {

void replace_all(std::string& text, const std::string& pattern, const std::string& rewrite) {
    RE2::GlobalReplace(&text, RE2(pattern), rewrite);
}

void put_first(std::string& text, std::string_view start, std::string_view label) {
    if (text.starts_with(start)) {
        text.replace(0, start.size(), label);
    }
}

void put_label(std::string& text, std::string_view flag, std::string_view label,
               const std::string& folder) {
    if (!text.contains(flag)) {
        return;
    }
    const std::string file = folder + RE2::QuoteMeta(upload_name(flag));
    const std::string place =
        fmt::format(R"((^--|{}{}:\d+: ){}: )", folder, SavedSettings::file_name, flag);
    replace_all(text, place, fmt::format("{}: ", label));
    replace_all(text, file + R"(:(\d+))", fmt::format(R"({}, line \1)", label));
    replace_all(text, file, std::string(label));
    replace_all(text, fmt::format(R"((^|[ (])(\[\S+\] )?--{}([^\w=-]|$))", flag),
                fmt::format(R"(\1“{}”\3)", label));
}

}  // namespace

const JobType& job_of_kind(std::string_view kind) {
    const JobType* job = find_job_type(kind);
    if (!job) {
        throw Failure(bad_input(fmt::format("{} is not a job", in_quotes(kind))));
    }
    return *job;
}

std::vector<OfferedOption> offered_by(const JobType& job) {
    std::map<const Option*, FormField> own_fields;
    for (const OptionGroup& group : job.options) {
        own_fields.insert(group.own_fields.begin(), group.own_fields.end());
    }
    std::vector<OfferedOption> offered;
    for (const OptionGroup& group : job.options) {
        for (const Option* option : group.options) {
            const FormField& field = own_fields.try_emplace(option, option->field).first->second;
            if (field.place > 0) {
                offered.push_back({option, field, trim(split_once(group.heading, '(').first)});
            }
        }
    }
    std::ranges::stable_sort(offered, {}, [](const OfferedOption& one) { return one.field.place; });
    return offered;
}

const Option* offered_option(const JobType& job, std::string_view flag) {
    for (const OfferedOption& offered : offered_by(job)) {
        if (offered.option->name == flag) {
            return offered.option;
        }
    }
    return nullptr;
}

std::string with_labels(std::string text, const JobType& job, const Path& settings_folder) {
    if (!text.contains("--") && !text.contains(':')) {
        return text;
    }
    const std::string folder = RE2::QuoteMeta(settings_folder.string() + "/");
    for (const OfferedOption& offered : offered_by(job)) {
        put_label(text, offered.option->name, offered.field.label, folder);
    }
    put_label(text, "dir", "Folder", folder);
    put_first(text, "start URL: ", "The site's address: ");
    put_first(text, "mail: ", "Mail server: ");
    static const RE2 forgetting(R"( with --forget=[\w-]+)");
    RE2::GlobalReplace(&text, forgetting, "");
    return text;
}

}  // namespace amble::ui
