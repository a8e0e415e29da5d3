#pragma once

#include "engine/store/sqlite.hpp"

namespace amble::search {

/// Gives the connection `marked(TABLE, COLUMN)`: the text, with `match_mark` round each match.
/// FTS5's `highlight` takes quadratic time on a page that is full of the word. Throws `Failure`.
void add_marking(sql::Database& database);

}  // namespace amble::search
