#include "app/cli/source.hpp"

#include "app/cli/interrupt.hpp"
#include "app/cli/job_setup.hpp"
#include "base/text.hpp"
#include "engine/gate/profiles.hpp"
#include "engine/settings/common_options.hpp"
#include "jobs/display.hpp"

namespace amble::cli {

OptionGroups with_fetch_options(std::vector<const Option*> own) {
    using namespace option;
    OptionGroups groups{
        {"For a URL",
         {&config, &dir, &name, &contact, &info_url, &user_agent, &delay, &max_wait, &timeout,
          &max_body, &header, &basic_auth, &proxy, &ca_file, &resolve, &allow_net}}};
    if (!own.empty()) {
        groups.insert(groups.begin(), {"Flags", std::move(own)});
    }
    return groups;
}

std::optional<Url> as_url(std::string_view argument) {
    if (!starts_with_ignoring_case(argument, "http://") &&
        !starts_with_ignoring_case(argument, "https://")) {
        return std::nullopt;
    }
    return or_throw(Start::parse(argument)).url;
}

Settings settings_for(const Invocation& invocation, const std::string& url) {
    Start start = or_throw(Start::parse(url));
    start.is_named = true;
    return read_settings(load_config(invocation, with_fetch_options({})),
                         {{"site", profiles::site, profiles::site}}, {start});
}

Document read_source(const Invocation& invocation, const std::string& argument,
                     std::optional<Bytes> most) {
    const auto url = as_url(argument);
    if (!url) {
        auto contents = read_file(argument);
        if (!contents) {
            contents.error().remedy += ", or start a URL with https://";
        }
        return {.content = or_throw(std::move(contents))};
    }
    const Settings settings = settings_for(invocation, argument);
    Display display(true);
    return or_throw(StandaloneFetch(settings, display).document(*url, most, catch_interrupts()));
}

}  // namespace amble::cli
