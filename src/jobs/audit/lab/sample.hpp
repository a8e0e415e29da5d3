#pragma once

#include <cstddef>
#include <vector>

#include "engine/page/download.hpp"
#include "formats/url/url.hpp"

namespace amble::audit {

/// A page that could be measured.
struct LabPage {
    Url url;
    ArchivedPage copy;
    bool is_indexable = true;
    int depth = 0;
};

/// At most `most` pages: the start, then one of each template in turn, the commonest template
/// first. Indexable pages go before all others. The order in which `pages` were read has no say, so
/// the next audit of the site measures the same ones.
std::vector<LabPage> sample_of(std::vector<LabPage> pages, std::size_t most);

}  // namespace amble::audit
