#pragma once

#include "jobs/watch/visit_rows.hpp"
#include "jobs/watch/watch_settings.hpp"

namespace amble::watch {

/// Folds the changes that `--notify-on` does not count. `settings` must outlive the result.
IsFolded folding_for(const WatchSettings& settings);

/// Leaves the changes that a message is to hold. Where `--alert-on` applies, those are the ones
/// whose added or removed lines match. A word that the user chose outranks our guess, so they are
/// unfolded.
void keep_alerts(Digest& digest, const WatchSettings& settings);

}  // namespace amble::watch
