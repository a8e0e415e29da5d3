#pragma once

#include "jobs/audit/checks/reading/response.hpp"

// Joins what the headers, the raw page, the rendered page and the browser refer to.
namespace amble::audit {

/// A page's links and resources are those of both versions, but for links that a script rewrote.
/// What it says of itself, such as its canonical, is what the `seen` one says. `rendered` may be
/// null.
void merge_references(const View& raw, const View* rendered, const View& seen, Response& response);

/// Adds where the browser went, and what it loaded that no tag accounts for.
void add_browser_references(const Rendered& rendered, const View& raw, Response& response);

/// Sorts `mentions` by kind, and gives `examined` those that have a URL, without repeats.
void keep_references(References& references, Examined& examined);

}  // namespace amble::audit
