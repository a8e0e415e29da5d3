#pragma once

#include "engine/store/sqlite.hpp"

namespace amble::cluster {

/// Keeps a list of the rows that are written in a workspace, so that no job need say what it wrote.
/// The list is the temporary table `changed (name, row, site)`, where `name` is the row's table.
class Changes {
public:
    /// Follows the tables that all jobs have.
    explicit Changes(sql::Database& database);

    /// `row` and `site` name its columns. All three must come from the program.
    void follow(std::string_view table, std::string_view row, std::string_view site = {});
    void clear();
    bool is_paused() const { return pauses_ > 0; }

    /// While it lives, writes are not listed: those rows came from the cluster.
    class Pause {
    public:
        explicit Pause(Changes& changes);
        Pause(const Pause&) = delete;
        Pause& operator=(const Pause&) = delete;
        ~Pause();

    private:
        Changes& changes_;
    };

private:
    sql::Database& database_;
    int pauses_ = 0;
};

}  // namespace amble::cluster
