#include "cluster/pg/rows.hpp"

#include <libpq-fe.h>

namespace amble::pg {

void Rows::clear(pg_result* result) {
    PQclear(result);
}

bool Rows::next() {
    return ++row_ < PQntuples(result_.get());
}

std::size_t Rows::size() const {
    return static_cast<std::size_t>(PQntuples(result_.get()));
}

bool Rows::is_null(int column) const {
    return PQgetisnull(result_.get(), row_, column) != 0;
}

std::string_view Rows::bytes_at(int column) const {
    return {PQgetvalue(result_.get(), row_, column),
            static_cast<std::size_t>(PQgetlength(result_.get(), row_, column))};
}

}  // namespace amble::pg
