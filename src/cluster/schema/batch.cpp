#include "cluster/schema/batch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.hpp"

namespace amble::cluster {
namespace {

/// A name from a workspace becomes part of a statement.
bool is_table_of_a_batch(std::string_view name) {
    return name.starts_with("in_") &&
           std::ranges::all_of(name, [](char c) { return is_alpha(c) || c == '_'; });
}

}  // namespace

std::string& Batch::rows_of(std::string_view table) {
    const auto found = rows.find(table);
    return found != rows.end() ? found->second : rows[std::string(table)];
}

void Batch::add_url(SiteKey site, const Provenance& provenance, std::string_view url,
                    Queuing queuing) {
    // How much stands before it keeps the order.
    add("in_urls", site, key_of(url), provenance.kind, provenance.depth, provenance.trap,
        provenance.from_start, url, provenance.referrer,
        provenance.chain.empty() ? std::nullopt : std::optional(provenance.chain),
        rows_of("in_urls").size(), queuing != Queuing::elsewhere, queuing == Queuing::first_time);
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
    if (can_be_indexed(host)) {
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

void send_batch(pg::Connection& connection, const Batch& batch) {
    std::vector<std::string_view> tables;
    // By this name it is found and ended, should the worker freeze in a COPY, which has no timeout.
    connection.run_script(
        fmt::format("BEGIN; SET LOCAL application_name = 'amble batch {}'", batch.worker.value));
    for (const auto& [table, data] : batch.rows) {
        connection.copy(table, data);
        tables.push_back(table);
    }
    // In one message, so that a worker cannot freeze between the two with the locks held.
    connection.run_script(fmt::format("SELECT amble.merge({}, {}, '{{{}}}'); COMMIT",
                                      batch.worker.value, batch.number, fmt::join(tables, ",")));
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
        if (!is_table_of_a_batch(table)) {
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
