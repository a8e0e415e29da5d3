#include "results/gaps/skipped_urls.hpp"

namespace amble {

const sql::Table<SkippedUrl> skipped_urls_table("skipped_urls",
                                                [](sql::Columns& column, SkippedUrl& row) {
                                                    column("key", row.key);
                                                    column("cause", row.cause);
                                                    column("url", row.url);
                                                    column("noted_at", row.noted_at);
                                                    column("stands_for", row.stands_for);
                                                });

void SkippedUrls::add(std::string_view url, GapCause cause) {
    Count& count = counts_[cause];
    if (++count.noted > most_rows) {
        ++count.last.stands_for;
        return;
    }
    count.last = {key_of(url), cause, std::string(url), wall_time()};
    skipped_urls_table.save(database_, count.last);
}

void SkippedUrls::save_counts() {
    for (const auto& [cause, count] : counts_) {
        if (count.noted > most_rows) {
            skipped_urls_table.save(database_, count.last);
        }
    }
}

void SkippedUrls::withdraw(std::string_view url) {
    // A cluster would not hear of a deletion.
    database_.run("UPDATE skipped_urls SET cause = ? WHERE key = ?", GapCause::none, key_of(url));
}

bool SkippedUrls::has_any(GapCause cause) const {
    return database_.value<bool>("SELECT EXISTS (SELECT 1 FROM skipped_urls WHERE cause = ?)",
                                 cause);
}

void SkippedUrls::forget_queued() {
    database_.run("DELETE FROM skipped_urls WHERE cause IN (?, ?, ?, ?)", GapCause::trap,
                  GapCause::disallowed, GapCause::private_address, GapCause::unreachable);
}

void SkippedUrls::forget_links() {
    database_.run("DELETE FROM skipped_urls WHERE cause != ?", GapCause::unread_sitemap);
}

}  // namespace amble
