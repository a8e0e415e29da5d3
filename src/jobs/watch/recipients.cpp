#include "jobs/watch/recipients.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "formats/url/domain.hpp"

namespace amble::watch {

std::string_view Recipient::host() const {
    return key.contains(' ') ? split_once(key, ' ').first : "";
}

std::string_view Recipient::channel() const {
    return std::string_view(key).substr(key.find(' ') + 1);
}

std::string_view Recipient::kind() const {
    return split_once(channel(), '/').first;
}

std::vector<Recipient> recipients_of(const WatchSettings& settings,
                                     const std::vector<std::string>& known, Time now) {
    std::vector<Recipient> recipients;
    for (const auto& [host, channels] : settings.channels) {
        for (const Channel& channel : channels) {
            recipients.push_back(
                {fmt::format("{}{}{}", host, host.empty() ? "" : " ", channel_key(channel)), now});
        }
    }
    const auto given = static_cast<std::ptrdiff_t>(recipients.size());
    for (const std::string& line : known) {
        const auto [time, key] = split_once(line, ' ');
        const auto posted_at = static_cast<std::int64_t>(parse_unsigned(time).value_or(0));
        Recipient earlier{std::string(key), sql::from_integer<Time>(posted_at)};
        const auto is_of_its_kind = [&](const Recipient& other) {
            return other.host() == earlier.host() && other.kind() == earlier.kind();
        };
        if (const auto same = std::ranges::find(recipients, key, &Recipient::key);
            same != recipients.end()) {
            same->last_posted = earlier.last_posted;
        } else if (!settings.dropped_channels.contains(earlier.kind()) &&
                   std::none_of(recipients.begin(), recipients.begin() + given, is_of_its_kind)) {
            recipients.push_back(std::move(earlier));
        }
    }
    return recipients;
}

std::vector<std::string> as_known(const std::vector<Recipient>& recipients) {
    std::vector<std::string> lines;
    lines.reserve(recipients.size());
    for (const Recipient& recipient : recipients) {
        lines.push_back(
            fmt::format("{} {}", sql::to_integer(recipient.last_posted), recipient.key));
    }
    return lines;
}

bool hears_of(const Recipient& recipient, const std::vector<Recipient>& all,
              std::string_view site) {
    const Url url = Url::parse(fmt::format("http://{}", site)).value_or(Url());
    const auto is_the_sites_own = [&](const Recipient& one) {
        return !one.host().empty() && one.kind() == recipient.kind() &&
               are_www_twins(one.host(), url.host());
    };
    return recipient.host().empty() ? std::ranges::none_of(all, is_the_sites_own)
                                    : is_the_sites_own(recipient);
}

const Channel* channel_for(const Recipient& recipient, const WatchSettings& settings) {
    const auto channels = settings.channels.find(std::string(recipient.host()));
    return channels == settings.channels.end()
               ? nullptr
               : find_channel(channels->second, recipient.channel());
}

}  // namespace amble::watch
