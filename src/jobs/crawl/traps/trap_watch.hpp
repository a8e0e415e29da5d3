#pragma once

// Ends traps by what they yield, since no look at a URL can tell one from a big honest site.
//
// A URL falls under suspicion by its form (url_signs.hpp, calendar.hpp), or because the page that
// led to it said nothing new (text_memory.hpp). Each such request that proves fruitless is a strike
// against its trap, and each fruitful one makes ten good. At the limit the trap closes, and holds
// back the URLs under that suspicion, and no others. The crawl puts those last, and drops them only
// if nothing has reopened the trap by then.

#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/time.hpp"
#include "engine/store/frontier.hpp"
#include "jobs/crawl/traps/text_memory.hpp"
#include "jobs/crawl/traps/trap.hpp"
#include "jobs/crawl/traps/url_signs.hpp"

namespace amble::traps {

/// A link that is being followed.
struct Step {
    SiteId site;
    const Url& url;
    const Provenance& provenance;
};

/// What an HTML page turned out to hold.
struct Yield {
    std::string_view html;
    /// The pages that it leads to which the crawl did not know, and will take.
    std::span<const Url* const> new_links;
    /// Its body was that of another URL on its host.
    bool is_repeat = false;
};

struct Verdict {
    /// The one that the page counted against.
    std::optional<TrapKey> trap;
    /// For the provenance of its links.
    std::optional<TrapKey> trap_of_links;
};

class TrapWatch {
public:
    /// A trap closes at `limit` strikes; without one, nothing is watched.
    TrapWatch(sql::Database& database, const Frontier& frontier, std::optional<int> limit,
              Time now);

    /// The closed trap that holds the step back, or null. `is_final` drops the URL.
    const Trap* holding(const Step& step, bool is_final);
    Verdict learn(const Step& step, const Yield& yield);
    /// For a page of an earlier run.
    void remember(std::string_view url);

    /// For one that an earlier run, or another worker, found.
    void remember(Trap trap);
    bool is_closed(TrapKey key) const;
    /// Those that held something back in this run, and are still closed; the largest first.
    std::vector<Trap> sprung() const;

private:
    /// The watch on one registrable domain's text. Reading text is costly, so it looks at a few
    /// pages, rests for some more, and stays awake only where pages say nothing new.
    struct Lookout {
        int rest = 6;
        int looks_left = 0;
        std::unique_ptr<TextMemory> memory;
        /// Those of kind `near_identical`.
        std::vector<TrapKey> traps;
    };

    // By form: trap_watch.cpp.
    std::optional<Trap> suspect(const Url& url, const Url& referrer) const;
    std::optional<TrapKey> learn_from_form(const Step& step, const Url& referrer,
                                           const Yield& yield);
    bool is_excused(const Trap& suspected, const Step& step, const Url& referrer,
                    const Yield& yield);
    bool may_be_an_archive(const Trap& trap) const;
    std::optional<TrapKey> learn_from_body(const Step& step, bool is_repeat);
    Trap* holding_by_body(const Url& url);

    // By text: trap_watch_text.cpp.
    Lookout& lookout_for(std::string_view host);
    Trap* trap_by_text(const Step& step, const Url& referrer);
    Trap* holding_by_text(const Step& step, const Url& referrer, bool is_final);
    Verdict learn_from_text(const Step& step, const Url& referrer, const Yield& yield);
    static Novelty look(Lookout& lookout, std::string_view html, bool is_suspect);

    Trap* find(std::optional<TrapKey> key);
    Trap& open_file_on(Trap suspicion, const Step& step);
    void strike(Trap& trap, int weight = 1);
    void make_good(Trap& trap, int strikes);
    bool is_closed(const Trap& trap) const;

    sql::Database& database_;
    const Frontier& frontier_;
    std::optional<int> limit_;
    Time now_;
    std::unordered_map<TrapKey, Trap> traps_;
    /// By a hash of the domain.
    std::unordered_map<std::uint64_t, Lookout> lookouts_;
    SeenParameters parameters_;
};

/// What one fruitful request makes good.
constexpr int strikes_made_good = 10;

}  // namespace amble::traps
