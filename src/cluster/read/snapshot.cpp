#include "cluster/read/snapshot.hpp"

#include "cluster/schema/schema.hpp"

namespace amble::cluster {

// Sorting a long log takes the server hours, and the output may go to a pager.
Snapshot::Snapshot(const pg::Address& address)
    : connection_(open_existing(address, {.for_silence = 48h})) {
    connection_.run_script(
        "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL statement_timeout = 0;"
        "SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL jit = off;"
        "SET LOCAL plan_cache_mode = force_custom_plan; SET LOCAL cursor_tuple_fraction = 1");
    job_ = load_job(connection_).value();
}

}  // namespace amble::cluster
