#pragma once

#include <list>
#include <string>
#include <string_view>
#include <unordered_map>

#include "base/bytes.hpp"
#include "base/time.hpp"

namespace amble {

/// What verifying a server's chain showed. A resumed session stands on an earlier verification.
struct Verification {
    /// From then on, the chain must be verified again.
    Time good_until;
    bool lacks_intermediate = false;
};

struct TlsSession {
    std::string serialised;
    Verification verification;
};

/// The latest TLS session of each origin, within a number of bytes.
///
/// A crawl goes round its hosts, so the session that was used longest ago is the one needed next.
/// A full cache therefore keeps those that it has for as long as they are in use.
class SessionCache {
public:
    /// A session that was unused for this long makes room for another.
    static constexpr Duration lapse = 10min;

    explicit SessionCache(Bytes most) : most_(most) {}

    void put(const std::string& key, TlsSession session, Time now);
    /// Null if there is none that is still good. It lasts until the next call.
    const TlsSession* find(std::string_view key, Time now);
    void forget(std::string_view key);

private:
    struct Entry {
        std::string key;
        TlsSession session;
        Time used_at;

        Bytes size() const;
    };

    Bytes most_;
    Bytes held_;
    /// The least recently used is first.
    std::list<Entry> entries_;
    std::unordered_map<std::string_view, std::list<Entry>::iterator> by_key_;
};

}  // namespace amble
