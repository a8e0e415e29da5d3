#pragma once

#include <span>
#include <vector>

#include "engine/render/devtools.hpp"
#include "engine/render/rendering.hpp"

namespace amble::render {

/// Whether amble caused `error` by blocking one of the `earlier` requests. The browser does not
/// link the two, so this goes by the wording. It errs towards yes, since a false alarm is worse.
bool follows_from_blocking(const ScriptError& error, std::span<const RequestRecord> earlier);

/// Gathers one page's exceptions and console errors.
class ErrorLog {
public:
    static constexpr std::size_t most_errors = 50;

    /// Ignores events that report no error. `requests` are the page's requests so far.
    void handle(const DevTools::Event& event, std::span<const RequestRecord> requests);

    std::vector<ScriptError> errors() const;

private:
    struct Entry {
        ScriptError error;
        /// The protocol's number for an exception, else 0.
        int exception_id = 0;
    };

    void add(Entry entry, std::span<const RequestRecord> requests);

    std::vector<Entry> entries_;
    std::size_t examined_ = 0;
};

}  // namespace amble::render
