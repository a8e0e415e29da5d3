#pragma once

#include <optional>

#include "jobs/watch/own_lists.hpp"
#include "jobs/watch/watched_rows.hpp"

// Which pages a visit asks for, and in what order.
namespace amble::watch {

/// In the order in which they are fetched.
enum class Due {
    date_changed,
    never_read,
    /// It has no date, or its recheck has come.
    routine,
    /// It failed last time. It goes last, since more failures could end the site's visit early.
    after_trouble,
};

struct DueRule {
    VisitId visit;
    bool is_baseline = false;
    Time now;
    std::optional<Duration> recheck;
    bool renders = false;
    OwnLists lists{};

    /// Nothing if the visit leaves the page alone, or has dealt with it.
    std::optional<Due> operator()(const Standing& page) const;
};

/// From half of `recheck` to all of it, and always the same for one page.
Duration recheck_period(UrlKey key, Duration recheck);

}  // namespace amble::watch
