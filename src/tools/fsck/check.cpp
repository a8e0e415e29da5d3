#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "engine/store/migrate.hpp"
#include "engine/store/packed_links.hpp"
#include "engine/store/page_rows.hpp"
#include "engine/store/site_rows.hpp"
#include "jobs/job_type.hpp"
#include "results/search/search.hpp"
#include "tools/fsck/listed_archives.hpp"
#include "tools/fsck/steps.hpp"

namespace amble::fsck {
namespace {

using Kind = Problem::Kind;

/// Many rows or records with one fault make one line.
struct Count {
    std::uint64_t number = 0;
    std::string example;

    void add(std::string_view url) {
        ++number;
        example = example.empty() ? url : example;
    }
    std::string tell(std::string_view noun, std::string_view fault) const {
        return fmt::format("{} {}{}{}", counted(number, noun), fault,
                           example.empty() ? "" : ", such as for ", shortened(example, 200));
    }
};

std::set<std::string> columns_in(sql::Database& database) {
    std::set<std::string> columns;
    auto rows = database.query(
        "SELECT t.name || '.' || c.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c "
        "WHERE t.type = 'table'");
    while (rows.next()) {
        columns.insert(rows.get<std::string>(0));
    }
    return columns;
}

class Checker {
public:
    Checker(Catalog& catalog, Findings& findings) : catalog_(catalog), findings_(findings) {}

    void check_with(Workspace& workspace) {
        sql::Database& database = workspace.database();
        require_integrity(database);
        findings_.job = workspace.job();
        may_lack_rows_ = is_a_workers(workspace);
        if (const auto ahead =
                workspace.archives().ahead_of_database(workspace.fact<std::int64_t>("commits"))) {
            add(Kind::database, "the database is older than " +
                                    ahead->lexically_relative(workspace.folder()).string());
        }
        const ListedArchives archives(workspace, catalog_);
        for (const ListedArchive& archive : archives.all()) {
            check_file(archive);
        }
        check_places(database, archives);
        check_pages(database);
        check_records(archives);
    }

    /// What can be said of the archives without a database.
    void check_alone() {
        for (const ScannedArchive& file : catalog_.files()) {
            for (const Damage& damage : file.damage) {
                add_damage(file.name, damage, damage.span.end() == file.size);
            }
        }
    }

    void add(Kind kind, std::string detail) {
        findings_.problems.push_back({kind, std::move(detail)});
    }

private:
    void require_integrity(sql::Database& database) {
        const auto verdict = database.value<std::string>("PRAGMA integrity_check(1)");
        if (verdict != "ok") {
            throw sql::Damaged(cannot_do(fmt::format("{} is damaged: {}", Workspace::database_name,
                                                     verdict.substr(verdict.rfind('\n') + 1))));
        }
        sql::Database model(catalog_.scratch() / "model.sqlite", sql::Database::Access::create);
        model.run_script("PRAGMA synchronous = OFF");
        migrate(model);
        const std::set<std::string> present = columns_in(database);
        for (const std::string& column : columns_in(model)) {
            if (!present.contains(column)) {
                throw sql::Damaged(
                    cannot_do(fmt::format("{} lacks {}", Workspace::database_name, column)));
            }
        }
    }

    void add_damage(std::string_view name, const Damage& damage, bool is_at_end) {
        add(is_at_end ? Kind::torn_archive : Kind::damaged_record,
            describe(name, damage, is_at_end));
    }

    void check_file(const ListedArchive& archive) {
        for (const Damage& damage : archive.damage) {
            const bool is_at_end = damage.span.end() >= archive.committed;
            if (std::ranges::count(archive.known_damage, damage.span) > 0) {
                remark(fmt::format("{}; an earlier repair did without it",
                                   archive.file ? describe(archive.name, damage, is_at_end)
                                                : archive.name + " is missing"));
            } else if (archive.file) {
                add_damage(archive.name, damage, is_at_end);
            } else {
                add(Kind::missing_archive, archive.name + " is missing");
            }
        }
        if (!archive.file || archive.file->size <= archive.committed) {
            return;
        }
        const std::string tail =
            fmt::format("{} ends in {} that a crash left uncommitted", archive.name,
                        format_bytes(archive.file->size - archive.committed));
        const std::vector<Damage>& damage = archive.file->damage;
        if (!damage.empty() && damage.back().span.end() > archive.committed) {
            add(Kind::torn_archive, tail + ", torn in the middle of a record");
        } else if (!findings_.has(Kind::database)) {
            remark(tail + "; the next run cuts that off");
        }
    }

    void check_places(sql::Database& database, const ListedArchives& archives) {
        catalog_.database().run("UPDATE exchanges SET has_row = 0 WHERE has_row");
        Count lost;
        Count astray;
        each_placed_row(database, [&](const PlacedRow& row) {
            const ScannedArchive* file = archives.file_of(row.place.archive);
            if (archives.is_lost(row.place)) {
                lost.add(row.url);
            } else if (!file || !claim_record(catalog_, file->id, row)) {
                astray.add(row.url);
            }
        });
        if (lost.number > 0) {
            add(Kind::rows_without_records, lost.tell("row", "whose record is missing or damaged"));
        }
        if (astray.number > 0) {
            add(Kind::database, astray.tell("row", "at odds with the archives"));
        }
    }

    /// SQLite has no checksums, so a flipped bit in a value passes its own check.
    void check_pages(sql::Database& database) {
        Count damaged;
        const std::uint64_t sites = site_totals(database).sites;
        each_page(database, [&](const PageRow& page) {
            if (find_page_id(database, key_of(page.url)) != page.id || page.site.value >= sites ||
                !can_unpack(load_links(database, page.id))) {
                damaged.add(page.url);
            }
        });
        if (damaged.number > 0) {
            add(Kind::database, damaged.tell("page", "with a damaged row"));
        }
        if (const JobType* job = find_job_type(findings_.job);
            job && job->keeps_frontier && !may_lack_rows_) {
            find_missing_pages(database);
        }
    }

    void find_missing_pages(sql::Database& database) {
        Count missing;
        for (const std::string& url : bodies_without_a_page(database)) {
            missing.add(url);
        }
        if (missing.number > 0) {
            add(Kind::records_without_rows, missing.tell("record", "of a page that has no row"));
        }
    }

    static bool can_unpack(std::string_view links) {
        try {
            unpack_links(links);
            return true;
        } catch (const Failure&) {
            return false;
        }
    }

    void check_records(const ListedArchives& archives) {
        Count unlisted;
        for (const ScannedArchive& file : catalog_.files()) {
            // A second copy of a record, as a purge or a prune makes, needs no row of its own.
            auto records = catalog_.database().query(
                "SELECT url FROM exchanges AS e WHERE archive = ? AND offset < ? AND NOT has_row "
                "AND NOT EXISTS (SELECT 1 FROM exchanges WHERE record_id = e.record_id AND "
                "has_row)",
                file.id, archives.committed_length(file).value_or(file.size));
            while (records.next()) {
                unlisted.add(records.get<std::string_view>(0));
            }
        }
        if (unlisted.number == 0) {
            return;
        }
        const std::string line = unlisted.tell("record", "that the database does not list");
        may_lack_rows_ ? remark(line + "; the cluster's may")
                       : add(Kind::records_without_rows, line);
    }

    void remark(std::string text) { findings_.remarks.push_back(std::move(text)); }

    Catalog& catalog_;
    Findings& findings_;
    bool may_lack_rows_ = false;
};

/// A file that seems to be another program's is damaged too, if it lies beside amble's archives.
std::unique_ptr<Workspace> open_to_check(const Catalog& catalog) {
    try {
        return Workspace::open_to_read(catalog.workspace());
    } catch (const Failure& failure) {
        if (failure.error().kind == Error::Kind::bad_input && catalog.records() > 0) {
            throw sql::Damaged(failure.error());
        }
        throw;
    }
}

}  // namespace

Findings check(Catalog& catalog) {
    Findings findings{.archives = catalog.files().size(), .records = catalog.records()};
    for (const ScannedArchive& file : catalog.files()) {
        findings.size += file.size;
    }
    Checker checker(catalog, findings);
    try {
        checker.check_with(*open_to_check(catalog));
    } catch (const sql::Damaged& damaged) {
        findings.problems.clear();
        checker.add(Kind::database, damaged.error().cause);
        checker.check_alone();
    }
    if (const Result<> index = search::check_index(catalog.workspace()); !index) {
        checker.add(Kind::search_index, index.error().cause);
    }
    return findings;
}

}  // namespace amble::fsck
