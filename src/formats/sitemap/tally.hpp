#pragma once

#include <cstdint>
#include <string>

#include "formats/sitemap/reader.hpp"

namespace amble::sitemap {

/// Passes entries to the sink, and builds the `Summary` of one file.
class Tally {
public:
    explicit Tally(const Sink& sink) : sink_(sink) {}

    void set_kind(Kind kind) { summary_.kind = kind; }
    /// Fills in the entry's time.
    void deliver(Entry&& entry);
    /// `text` is what was found in place of a URL.
    void reject_address(std::uint64_t line, std::string_view text);
    void reject(std::uint64_t line, std::string reason);

    /// Records that entries may be missing. Only the first cause is kept.
    void mark_incomplete(std::string cause, std::string remedy = "check the file on the site");
    /// The same, and also ends the reading.
    void stop(std::string cause, std::string remedy = "check the file on the site");
    void note_too_large();

    bool has_stopped() const { return has_stopped_; }
    std::uint64_t entries() const { return summary_.entries; }
    Summary summary() &&;

private:
    const Sink& sink_;
    Summary summary_;
    Bytes delivered_;
    bool has_stopped_ = false;
};

}  // namespace amble::sitemap
