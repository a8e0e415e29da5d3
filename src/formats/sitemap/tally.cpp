#include "formats/sitemap/tally.hpp"

#include <utility>

#include "base/text.hpp"
#include "formats/sitemap/date.hpp"

namespace amble::sitemap {

namespace {

/// Short relative URLs on a long base expand hugely, so a small file could exhaust the memory.
constexpr Bytes most_delivered = mebibytes(256);

Bytes size_of_addresses(const Entry& entry) {
    Bytes size = size_of(entry.url.href());
    for (const Url& image : entry.images) {
        size += size_of(image.href());
    }
    for (const Alternate& alternate : entry.alternates) {
        size += size_of(alternate.url.href());
    }
    return size;
}

}  // namespace

void Tally::deliver(Entry&& entry) {
    delivered_ += size_of_addresses(entry);
    if (delivered_ > most_delivered) {
        stop("its addresses come to more than 256 MiB");
        return;
    }
    entry.time = parse_date(entry.date);
    ++summary_.entries;
    sink_(std::move(entry));
}

void Tally::reject_address(std::uint64_t line, std::string_view text) {
    if (summary_.problems.size() == most_problems) {
        ++summary_.bad_entries;
    } else if (text.empty()) {
        reject(line, "the entry has no address");
    } else if (size_of(text) > longest_value) {
        reject(line, "the address is over 8 KiB long");
    } else {
        reject(line, in_quotes(text) + " is not a full http or https address");
    }
}

void Tally::reject(std::uint64_t line, std::string reason) {
    ++summary_.bad_entries;
    if (summary_.problems.size() < most_problems) {
        summary_.problems.push_back({line, std::move(reason)});
    }
}

void Tally::mark_incomplete(std::string cause, std::string remedy) {
    if (!summary_.error) {
        summary_.error = bad_input(std::move(cause), std::move(remedy)).error();
    }
}

void Tally::stop(std::string cause, std::string remedy) {
    mark_incomplete(std::move(cause), std::move(remedy));
    has_stopped_ = true;
}

void Tally::note_too_large() {
    summary_.too_large = true;
    summary_.error.reset();
    mark_incomplete("the sitemap is too large: over 50 MiB when decoded",
                    "split it, and list the parts in a sitemap index");
}

Summary Tally::summary() && {
    if (summary_.entries == 0 && summary_.bad_entries > 0) {
        mark_incomplete("no entry holds a usable address");
    }
    return std::move(summary_);
}

}  // namespace amble::sitemap
