#pragma once

// Detects crawler traps by what their pages yield, since URLs cannot tell a trap from a big site.
//
// A URL is suspect because of its form (url_signs.hpp, calendar.hpp), or because the page that
// linked to it had no new text (text_memory.hpp). Each suspect request that finds nothing new is a
// strike against its trap, and each that finds something new cancels ten strikes. At the limit the
// trap closes, and holds back only the URLs that are suspect for that same reason. The crawl moves
// those to the end of its queue, and drops them only if the trap is still closed by then.
//
// A *family* is the URLs of one template, as `family_of` has it. One that only repeats the site,
// such as a log-in form for each page, closes after far fewer strikes.

#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>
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
    /// Its links that are new to the crawl, and that the crawl will follow.
    std::span<const Url* const> new_links;
    /// Its body was that of another URL on its host.
    bool is_repeat = false;
    bool is_noindex = false;
};

struct Verdict {
    /// The trap that the page was a strike against.
    std::optional<TrapKey> trap;
    /// The trap that its links inherit, to store in their `Provenance`.
    std::optional<TrapKey> trap_of_links;
};

class TrapDetector {
public:
    /// A trap closes at `limit` strikes. Without a limit, detection is off.
    TrapDetector(sql::Database& database, const Frontier& frontier, std::optional<int> limit,
                 Time now);

    /// The closed trap that holds this link back, or null. With `is_final`, it counts as dropped.
    const Trap* holding(const Step& step, bool is_final);
    Verdict learn(const Step& step, const Yield& yield);
    /// Gives the trap that it was a strike against. `is_repeat` is as in `Yield`.
    std::optional<TrapKey> learn_from_document(const Step& step, bool is_repeat);
    /// On a site whose start page says `noindex`, that is no sign of anything.
    void note_start(SiteId site, bool is_noindex);
    /// Restores what was learnt from a URL that an earlier run fetched.
    void remember(std::string_view url);

    /// Restores a trap that an earlier run, or another worker, found.
    void remember(Trap trap);
    bool is_closed(TrapKey key) const;
    /// Those that held something back in this run, and are still closed; the largest first.
    std::vector<Trap> active_traps() const;

private:
    /// Samples the text of one registrable domain. Reading text is costly, so it reads a few pages,
    /// skips some more, and keeps reading only while pages have nothing new.
    struct TextSampler {
        int pages_to_skip = 6;
        int samples_left = 0;
        std::unique_ptr<TextMemory> memory;
        /// Those of kind `near_identical`.
        std::vector<TrapKey> traps;
    };

    // By form: trap_detector.cpp.
    std::optional<Trap> suspect(const Url& url, const Url& referrer) const;
    std::optional<TrapKey> learn_from_form(const Step& step, const Url& referrer,
                                           const Yield& yield, Novelty novelty);
    bool looks_like_a_real_site(const Trap& suspected, const Step& step, const Url& referrer,
                                const Yield& yield);
    bool may_be_an_archive(const Trap& trap) const;
    std::optional<TrapKey> learn_from_body(const Step& step, bool is_repeat);
    Trap* holding_by_body(const Url& url);

    // By text: trap_detector_text.cpp.
    TextSampler& sampler_for(std::string_view host);
    Trap* trap_by_text(const Step& step, const Url& referrer);
    Trap* holding_by_text(const Step& step, const Url& referrer, bool is_final);
    Novelty novelty_of(const Step& step, const Url& referrer, const Yield& yield);
    Verdict learn_from_text(const Step& step, const Url& referrer, const Yield& yield,
                            Novelty novelty);
    static Novelty sample(TextSampler& sampler, std::string_view html, bool is_suspect);

    // By family: trap_detector_families.cpp.
    std::optional<TrapKey> learn_from_family(const Step& step, const Yield& yield);
    std::optional<TrapKey> learn_from_noindex(const Step& step, bool is_repeat);
    std::optional<TrapKey> learn_from_variant(const Step& step, bool is_repeat);
    bool leads_to_pages(const Yield& yield) const;
    std::optional<TrapKey> judge_member(TrapKind kind, const Step& step, bool is_repeat);
    Trap* holding_by_family(const Url& url, bool is_final);
    int limit_of(const Trap& trap) const;

    Trap* find(std::optional<TrapKey> key);
    Trap& find_or_add(Trap suspicion, const Step& step);
    void strike(Trap& trap, int weight = 1);
    void cancel_strikes(Trap& trap, int strikes);
    bool is_closed(const Trap& trap) const;

    sql::Database& database_;
    const Frontier& frontier_;
    std::optional<int> limit_;
    Time now_;
    std::unordered_map<TrapKey, Trap> traps_;
    /// By a hash of the domain.
    std::unordered_map<std::uint64_t, TextSampler> samplers_;
    SeenParameters parameters_;
    PhraseMemory phrases_;
    /// By the key of a family's trap: the strikes that its real pages have made up for in advance.
    std::unordered_map<TrapKey, int> credits_;
    /// Likewise: how many of its `noindex` pages had something new.
    std::unordered_map<TrapKey, int> forms_shown_;
    /// By a hash of the host and the path: those that were fetched with a query.
    KeyMap<std::uint8_t> queried_paths_;
    std::unordered_set<SiteId> noindex_sites_;
    bool has_met_noindex_ = false;
};

/// How many strikes are cancelled by a request that finds something new.
constexpr int strikes_cancelled = 10;

}  // namespace amble::traps
