#pragma once

#include <cstdint>

#include "base/id.hpp"

namespace amble {

/// Equal for requests that go to the same IP address.
using AddressKey = Id<struct AddressKeyTag, std::uint64_t>;

/// The right to send, when several machines share a job. At most one machine holds the permit for a
/// site or an address. After a refusal, the gate does not ask again until `look_again` is called.
class Permits {
public:
    virtual ~Permits() = default;

    /// Asked when the site has a request to send.
    virtual bool may_send_to(SiteId site) = 0;
    /// Asked only when a request could be sent now, so that no address is held during a gap.
    virtual bool may_use(AddressKey address) = 0;
    virtual void note_sent(SiteId site, AddressKey address) = 0;
};

}  // namespace amble
