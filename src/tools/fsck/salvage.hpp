#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>

#include "engine/store/sqlite.hpp"

namespace amble::fsck {

/// What can still be read of a workspace's database, which may be missing or damaged.
class Salvage {
public:
    explicit Salvage(Path database);

    /// T{} if it cannot be read.
    template <class T>
    T fact(std::string_view name) {
        return whole_.contains("facts")
                   ? old_->value<T>("SELECT value FROM facts WHERE name = ?", name)
                   : T{};
    }

    /// Makes these tables of `draft` what they were, if all are undamaged and `is_right` then
    /// agrees. It commits.
    bool restore(sql::Database& draft, std::span<const std::string_view> tables,
                 const std::function<bool()>& is_right = {});
    bool restore(sql::Database& draft, std::string_view table) {
        return restore(draft, {&table, 1});
    }

private:
    Path path_;
    std::optional<sql::Database> old_;
    std::set<std::string, std::less<>> whole_;
};

}  // namespace amble::fsck
