#pragma once

#include "jobs/watch/source.hpp"
#include "jobs/watch/visit_rows.hpp"
#include "jobs/watch/watch_settings.hpp"

namespace amble::watch {

/// A channel that gets messages: one that this run was given, or one that an earlier run had.
struct Recipient {
    /// The `channel_key`, after the host of its table and a space if it has one.
    std::string key;
    /// For the heartbeat.
    Time last_posted;

    /// Empty for the whole job.
    std::string_view host() const;
    std::string_view channel() const;
    /// "webhook", "mail" or "exec".
    std::string_view kind() const;
};

/// A channel that a run lacks stays, unless another of its kind has taken its place or the user has
/// dropped it. `known` is an earlier `VisitRow::channels`.
std::vector<Recipient> recipients_of(const WatchSettings& settings,
                                     const std::vector<std::string>& known, Time now);
/// For `VisitRow::channels`.
std::vector<std::string> as_known(const std::vector<Recipient>& recipients);

/// Whether it is told of this site. A site's own channels replace the job's of the same kind.
bool hears_of(const Recipient& recipient, const std::vector<Recipient>& all, std::string_view site);

/// Null if this run lacks it.
const Channel* channel_for(const Recipient& recipient, const WatchSettings& settings);

}  // namespace amble::watch
