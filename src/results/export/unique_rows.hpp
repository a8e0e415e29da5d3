#pragma once

#include <functional>

#include "results/export/scratch_database.hpp"
#include "results/export/text_row.hpp"

namespace amble {

/// Chooses one row for each main text. Any later row may be the better one, so all wait on disk.
class UniqueRows {
public:
    UniqueRows();

    void add(const TextRow& row);
    /// In the order added. Of rows with one digest it takes the one that most of them name as their
    /// canonical; failing that one that names no other page, the shortest URL, and the first. A row
    /// without text always stays.
    void each_chosen(const std::function<void(const TextRow&)>& visit);

private:
    ScratchDatabase scratch_;
};

}  // namespace amble
