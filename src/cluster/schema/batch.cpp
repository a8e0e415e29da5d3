#include "cluster/schema/batch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"

namespace amble::cluster {
namespace {

/// "table" or "table (column, column)". One from a workspace becomes part of a statement.
struct Target {
    explicit Target(std::string_view text) : table(split_once(text, ' ').first) {
        if (text.size() > table.size() + 2 && text[table.size() + 1] == '(' &&
            text.ends_with(')')) {
            columns = text.substr(table.size() + 2, text.size() - table.size() - 3);
        }
        const auto is_plain = [](char c) {
            return is_alnum(c) || c == '_' || c == ',' || c == ' ';
        };
        is_of_a_batch = ((table.starts_with("in_") && text == table) ||
                         ((table.starts_with("in_") || is_of_plain_table()) && !columns.empty())) &&
                        std::ranges::all_of(table, is_plain) &&
                        std::ranges::all_of(columns, is_plain);
    }

    bool is_of_plain_table() const { return table.starts_with("put_"); }

    std::string_view table;
    std::string_view columns;
    bool is_of_a_batch;
};

/// Makes the session's table, which `amble.empty_batch` then empties with the others.
std::string script_to_create(const Target& plain) {
    return fmt::format(
        "CREATE TEMP TABLE IF NOT EXISTS {} (LIKE amble.{}); SELECT "
        "set_config('amble.batch_tables', "
        "array_agg(oid)::text, false) FROM pg_class "
        "WHERE relnamespace = pg_my_temp_schema() AND relkind = 'r'",
        plain.table, plain.table.substr(4));
}

/// Rows go in the order of their keys, so that two workers cannot deadlock.
std::string script_to_upsert(const Target& plain, std::string_view condition) {
    const std::vector<std::string_view> columns = split(plain.columns, ", ");
    return fmt::format(
        "INSERT INTO amble.{0} ({1}) SELECT {1} FROM put_{0} WHERE {2} ORDER BY 1 "
        "ON CONFLICT ({3}) DO UPDATE SET ({1}) = ROW(excluded.{4});",
        plain.table.substr(4), plain.columns, condition, columns.front(),
        fmt::join(columns, ", excluded."));
}

}  // namespace

std::string& Batch::rows_of(sql::Literal target) {
    // What stands before `{columns}` is enough to find it again, and costs less than filling it in.
    const std::string_view text = target.cluster;
    const std::string_view start = text.substr(0, text.find("{columns}"));
    const auto found = rows.lower_bound(start);
    const bool is_there = found != rows.end() &&
                          (target.table ? found->first.starts_with(start) : found->first == text);
    return is_there ? found->second : rows[target.text(sql::Store::cluster)];
}

void Batch::add_url(SiteKey site, const Provenance& provenance, std::string_view url,
                    Queuing queuing) {
    std::string& data =
        rows_of(frontier_table.fill("in_urls (site, key, url, number, is_own, is_new, {columns})"));
    // The size so far numbers the URLs in their order.
    pg::Fields(data).put_row(site, key_of(url), url, data.size(), queuing != Queuing::elsewhere,
                             queuing == Queuing::first_time, frontier_table.values(provenance));
}

void Batch::add_name(std::string_view site) {
    add("in_names", site_key(site), site);
}

void Batch::add_start(const Start& start, std::string_view site) {
    const std::string text = start.to_string();
    add("in_starts", key_of(text), text, start.is_named, site_key(site));
    add_host(start.url.host());
}

void Batch::add_host(std::string_view host) {
    if (host.size() <= longest_indexed) {
        add("in_hosts", host);
    }
}

Bytes Batch::size() const {
    Bytes size;
    for (const auto& [table, data] : rows) {
        size += size_of(data);
    }
    return size;
}

std::string stage_batch(pg::Connection& connection, const Batch& batch,
                        std::string_view condition) {
    std::string upserts;
    for (const auto& [name, data] : batch.rows) {
        if (const Target target(name); target.is_of_plain_table()) {
            connection.run_script(script_to_create(target));
            upserts += script_to_upsert(target, condition);
        }
        connection.copy(name, data);
    }
    return upserts;
}

void send_batch(pg::Connection& connection, const Batch& batch) {
    const std::int64_t worker = batch.worker.value;
    // By this name it is found and ended, should the worker freeze in a COPY, which has no timeout.
    connection.run_script(
        fmt::format("BEGIN; SET LOCAL application_name = 'amble batch {}'", worker));
    const std::string upserts =
        stage_batch(connection, batch,
                    fmt::format("{} > (SELECT last_batch FROM amble.workers WHERE id = {})",
                                batch.number, worker));
    std::vector<std::string_view> tables;
    tables.reserve(batch.rows.size());
    for (const auto& [name, data] : batch.rows) {
        tables.push_back(Target(name).table);
    }
    // In one message, so that a worker cannot freeze half-way with the locks held.
    connection.run_script(fmt::format("{}SELECT amble.merge({}, {}, '{{{}}}'); COMMIT", upserts,
                                      worker, batch.number, fmt::join(tables, ",")));
}

void save_unsent(sql::Database& database, const Batch& batch) {
    for (const auto& [table, data] : batch.rows) {
        database.run("INSERT INTO unsent VALUES (?, ?, ?, ?)", batch.worker, batch.number, table,
                     sql::Blob{data});
    }
}

std::optional<Batch> first_unsent(sql::Database& database) {
    auto rows = database.query(
        "SELECT worker, batch, name, rows FROM unsent "
        "WHERE (worker, batch) = (SELECT worker, batch FROM unsent ORDER BY rowid LIMIT 1)");
    Batch batch;
    while (rows.next()) {
        std::string table;
        std::string data;
        rows.read(batch.worker, batch.number, table, data);
        if (!Target(table).is_of_a_batch) {
            throw Failure(cannot_do("the workspace's unsent results are damaged",
                                    "give this worker a new folder with --dir"));
        }
        batch.rows.emplace(std::move(table), std::move(data));
    }
    return batch.rows.empty() ? std::nullopt : std::optional(std::move(batch));
}

void forget_unsent(sql::Database& database, const Batch& batch) {
    database.run("DELETE FROM unsent WHERE worker = ? AND batch = ?", batch.worker, batch.number);
}

bool has_unsent(sql::Database& database, WorkerId worker) {
    return database.value<bool>("SELECT EXISTS (SELECT 1 FROM unsent WHERE worker = ?)", worker);
}

}  // namespace amble::cluster
