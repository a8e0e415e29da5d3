#include "engine/loop/sites.hpp"

#include <algorithm>

#include "engine/store/regroup.hpp"

namespace amble {
namespace {

std::vector<SiteRow> sites_by(SiteUnit unit, sql::Database& database) {
    regroup_sites(database, unit);
    return load_sites(database);
}

}  // namespace

Sites::Sites(const Settings& settings, Gate& gate, sql::Database& database, RequestLog* requests,
             Time now)
    : settings_(settings),
      gate_(gate),
      database_(database),
      crash_noticed_at_(requests ? requests->crash_noticed_at() : Time()),
      started_at_(now),
      unit_(settings.sites.general.named_policy.unit),
      rows_(sites_by(unit_, database)),
      is_edited_(rows_.size()) {
    for (const Start& start : settings.starts) {
        named_.insert(site_name(unit_, start.url.host()));
    }
    for (const auto& [host, own_settings] : settings.sites.by_host) {
        const std::string name = site_name(unit_, host);
        named_.insert(name);
        if (own_settings.named_policy.gap > policy_of(name).gap) {
            slowed_domains_[name] = &own_settings;
        }
    }
    std::vector<Pace> paces;
    bool caps_bytes = false;
    for (SiteRow& row : rows_) {
        // A subdomain's row, from a run that paced by hosts, is no site of this one.
        if (site_name(unit_, row.name) == row.name) {
            ids_.emplace(row.name, SiteId{static_cast<decltype(SiteId::value)>(paces.size())});
        }
        row.pace.last_end = std::max(row.pace.last_end, crash_noticed_at_);
        paces.emplace_back(policy_of(row.name), row.pace, now);
        caps_bytes = caps_bytes || paces.back().policy().bytes_an_hour;
    }
    if (caps_bytes && requests) {
        requests->each_recent(now - 1h, [&](SiteId site, Time at, Bytes bytes) {
            const auto heir = ids_.find(site_name(unit_, rows_.at(site.value).name));
            paces.at((heir == ids_.end() ? site : heir->second).value).count_bytes(at, bytes);
        });
    }
    for (const Pace& pace : paces) {
        gate_.add_site(pace);
    }
}

const Policy& Sites::policy_of(const std::string& name) const {
    const auto slowed = slowed_domains_.find(name);
    const SiteSettings& site =
        slowed == slowed_domains_.end() ? settings_.sites.of(name) : *slowed->second;
    return named_.contains(name) ? site.named_policy : site.others_policy;
}

SiteId Sites::id_of(std::string_view host) {
    // A site's name is its own site, so the usual case needs no new string.
    if (const auto known = ids_.find(host); known != ids_.end()) {
        return known->second;
    }
    const auto [place, is_new] = ids_.try_emplace(site_name(unit_, host));
    if (is_new) {
        const std::string& name = place->first;
        place->second =
            gate_.add_site(Pace(policy_of(name), {.last_end = crash_noticed_at_}, started_at_));
        rows_.push_back({.name = name});
        is_edited_.push_back(false);
        edit(place->second);
    }
    return place->second;
}

std::optional<SiteId> Sites::find(std::string_view host) const {
    auto known = ids_.find(host);
    if (known == ids_.end()) {
        known = ids_.find(name_of(host));
    }
    return known == ids_.end() ? std::nullopt : std::optional(known->second);
}

void Sites::treat_as_named(std::string_view host) {
    const std::string name = site_name(unit_, host);
    const bool is_news = named_.insert(name).second;
    if (const auto known = ids_.find(name); is_news && known != ids_.end()) {
        gate_.set_policy(known->second, policy_of(name));
    }
}

void Sites::treat_as_other(SiteId id) {
    named_.erase(row(id).name);
    gate_.set_policy(id, policy_of(row(id).name));
}

SiteRow& Sites::edit(SiteId id) {
    if (!is_edited_[id.value]) {
        is_edited_[id.value] = true;
        edited_.push_back(id);
    }
    return rows_[id.value];
}

void Sites::forget_reasons() {
    for (SiteId site; site.value < size(); ++site.value) {
        if (!row(site).reason.empty()) {
            edit(site).reason.clear();
        }
    }
}

void Sites::set_clock_correction(Duration correction) {
    saved_ahead_ = std::max<Duration>(correction, 0s);
    for (SiteId site; site.value < size(); ++site.value) {
        edit(site);
    }
}

void Sites::save() {
    for (const SiteId id : std::exchange(edited_, {})) {
        SiteRow& row = rows_[id.value];
        row.pace = gate_.pace(id).memory();
        for (Time* time : {&row.pace.last_end, &row.pace.not_before}) {
            *time += *time == Time() ? 0s : saved_ahead_;
        }
        row.gap = gate_.pace(id).least_gap();
        save_site(database_, id, row);
        is_edited_[id.value] = false;
    }
}

}  // namespace amble
