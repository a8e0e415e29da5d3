#pragma once

#include <cstdint>

#include "base/id.hpp"

namespace amble {

/// Equal for requests that go to the same IP address.
using AddressKey = Id<struct AddressKeyTag, std::uint64_t>;

/// The right to send, where several machines share a job. One machine at most has a site's, or an
/// address's. After a "no", the gate asks no more until it is told to `look_again`.
class Permits {
public:
    virtual ~Permits() = default;

    /// Asked when the site has a request to send.
    virtual bool may_send_to(SiteId site) = 0;
    /// Asked only when a request could go now, so that no address is held while a gap is sat out.
    virtual bool may_use(AddressKey address) = 0;
    virtual void note_sent(SiteId site, AddressKey address) = 0;
};

}  // namespace amble
