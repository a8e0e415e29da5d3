#include "jobs/audit/lab/sample.hpp"

#include <algorithm>
#include <tuple>

#include "base/hash.hpp"
#include "formats/url/shape.hpp"

namespace amble::audit {

std::vector<LabPage> sample_of(std::vector<LabPage> pages, std::size_t most) {
    std::ranges::sort(pages, {}, [](const LabPage& page) {
        return std::tuple(!page.is_indexable, page.depth, std::string_view(page.url.href()));
    });
    StringMap<std::vector<std::size_t>> families;
    for (std::size_t i = 0; i < pages.size(); ++i) {
        families[family_of(pages[i].url)].push_back(i);
    }
    // Lower goes first: whether it is kept out of search, its round, how rare its template is.
    std::vector<std::tuple<bool, std::size_t, std::size_t, std::size_t>> turns;
    for (const auto& [name, members] : families) {
        for (std::size_t round = 0; round < members.size(); ++round) {
            const std::size_t i = members[round];
            const std::size_t rarity = i == 0 ? 0 : pages.size() - members.size() + 1;
            turns.emplace_back(!pages[i].is_indexable, round, rarity, i);
        }
    }
    std::ranges::sort(turns);
    turns.resize(std::min(turns.size(), most));
    std::vector<LabPage> sample;
    sample.reserve(turns.size());
    for (const auto& [is_left_out, round, rarity, i] : turns) {
        sample.push_back(std::move(pages[i]));
    }
    return sample;
}

}  // namespace amble::audit
