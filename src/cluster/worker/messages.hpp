#pragma once

#include <functional>

#include "cluster/schema/ids.hpp"
#include "cluster/worker/balance.hpp"
#include "engine/gate/pace.hpp"
#include "engine/gate/permits.hpp"
#include "engine/store/site_rows.hpp"

// What passes between a worker's engine and its `BatchSync`, besides batches.
namespace amble::cluster {

/// Of a site or an address.
using PermitKey = Id<struct PermitKeyTag, std::uint64_t>;

inline PermitKey permit_key(SiteKey site) {
    return {site.value};
}
/// Behind a proxy a host's name stands for its address, and the two must not share a key.
inline PermitKey permit_key(AddressKey address) {
    return {~address.value};
}

/// What the engine asks for. `BatchSync` goes on asking until it has an answer.
struct SyncRequest {
    std::vector<PermitKey> permits;
    /// The addresses that this worker's sites resolved to, which it wants to own.
    std::vector<AddressKey> addresses;
    /// Pages, under `--max-pages`. The answer may be none.
    std::uint64_t room = 0;
    /// Sites were given up to even the load, and must not be taken straight back.
    bool has_shed = false;
    /// Set when the worker has lost its network or resolver, or has it back.
    std::optional<bool> is_offline;

    bool empty() const {
        return permits.empty() && addresses.empty() && room == 0 && !has_shed && !is_offline;
    }
};

struct ClaimedSite {
    Fence fence;
    /// Without its pace, which comes with the permit.
    SiteRow row;
    std::optional<AddressKey> address;
    bool is_left = false;
};

/// Its times are on the database's clock.
struct PermitGrant {
    PermitKey key;
    PaceHandover pace;
};

/// What one poll of the database shows.
struct ClusterState {
    /// Without workers if this one's lease has run out.
    Loads loads;
    /// That the other workers have added.
    std::uint64_t others_pages = 0;
    /// Permits of this worker that another has asked for.
    std::vector<PermitKey> recalled;
    std::int64_t last_host = 0;
    bool any_expired = false;
    /// Whether the job has no work left, counting the worker's own batches up to `last_batch`.
    bool is_done = false;
    std::int64_t last_batch = 0;
};

/// Has the engine's thread call a function, after those given before.
using Dispatch = std::function<void(std::function<void()>)>;

}  // namespace amble::cluster
