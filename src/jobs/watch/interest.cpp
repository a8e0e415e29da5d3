#include "jobs/watch/interest.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "jobs/watch/digest/evidence.hpp"

namespace amble::watch {
namespace {

const Interest& interest_for(const PageChange& change, const WatchSettings& settings) {
    const Url url = Url::parse(change.url).value_or(Url());
    const auto site = Url::parse("http://" + change.site);
    return settings.sites.of(site ? site->host() : url.host()).interest_in(url);
}

bool has_alert(std::string_view unified, const std::vector<Pattern>& alerts) {
    unified.remove_prefix(std::min(unified.find("@@"), unified.size()));
    while (!unified.empty()) {
        const std::string_view line = take_line(unified);
        const auto is_in_line = [&](const Pattern& alert) {
            return alert.is_found_in(line.substr(1));
        };
        if ((line.starts_with('+') || line.starts_with('-')) &&
            std::ranges::any_of(alerts, is_in_line)) {
            return true;
        }
    }
    return false;
}

}  // namespace

IsFolded folding_for(const WatchSettings& settings) {
    return [&settings](const PageChange& change) {
        return change.weight == Weight::minor &&
               (interest_for(change, settings).notify_on == NotifyOn::major ||
                Evidence::decode(change.evidence).is_repeat());
    };
}

void keep_alerts(Digest& digest, const WatchSettings& settings) {
    std::vector<PageChange> kept;
    for (PageChange& change : digest.changes) {
        const std::vector<Pattern>& alerts = interest_for(change, settings).alerts;
        if (!alerts.empty()) {
            const std::string title =
                change.kind == ChangeKind::added ? "@@\n+" + change.title : "";
            if (!has_alert(untold_part_of_diff(change), alerts) && !has_alert(title, alerts)) {
                continue;
            }
            change.is_folded = false;
            if (!has_alert(part_of_diff(change, change.weight), alerts)) {
                change.evidence.clear();  // So that the line is shown, though it is a minor one.
            }
        }
        kept.push_back(std::move(change));
    }
    digest.without_alert = digest.changes.size() - kept.size();
    digest.changes = std::move(kept);
}

}  // namespace amble::watch
