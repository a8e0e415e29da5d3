#pragma once

#include <functional>
#include <set>
#include <span>
#include <string>

#include "engine/store/sqlite.hpp"

namespace amble {

/// What can still be read of a workspace's database, which may be missing or damaged.
class Salvage {
public:
    explicit Salvage(Path database);

    /// `commits` is the most that any record has noted. `agrees` says whether each row of the new
    /// database that points at a record matches it.
    void compare_with_archives(std::int64_t commits, std::function<bool()> agrees);
    /// Whether it had seen all that the archives hold.
    bool is_current() { return fact<std::optional<std::int64_t>>("commits") >= commits_; }

    /// T{} if it cannot be read.
    template <class T>
    T fact(std::string_view name) {
        return whole_.contains("facts")
                   ? old_->value<T>("SELECT value FROM facts WHERE name = ?", name)
                   : T{};
    }

    /// Makes these tables of `draft` what they were, if all are undamaged. It commits.
    bool restore(sql::Database& draft, std::span<const std::string_view> tables) {
        return copy(draft, tables, {});
    }
    bool restore(sql::Database& draft, std::string_view table) {
        return restore(draft, {&table, 1});
    }
    /// The same for tables that point into the archives, which they must be current with and agree
    /// with.
    bool restore_placed(sql::Database& draft, std::span<const std::string_view> tables) {
        return is_current() && copy(draft, tables, agrees_);
    }

private:
    bool copy(sql::Database& draft, std::span<const std::string_view> tables,
              const std::function<bool()>& is_right);

    Path path_;
    std::int64_t commits_ = 0;
    std::function<bool()> agrees_;
    std::optional<sql::Database> old_;
    std::set<std::string, std::less<>> whole_;
};

}  // namespace amble
