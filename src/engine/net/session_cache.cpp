#include "engine/net/session_cache.hpp"

namespace amble {

Bytes SessionCache::Entry::size() const {
    constexpr Bytes bookkeeping{200};
    return size_of(key) + size_of(session.serialised) + bookkeeping;
}

void SessionCache::put(const std::string& key, TlsSession session, Time now) {
    forget(key);
    Entry entry{key, std::move(session), now};
    while (held_ + entry.size() > most_) {
        if (entries_.empty() || entries_.front().used_at > now - lapse) {
            return;
        }
        forget(entries_.front().key);
    }
    held_ += entry.size();
    const auto place = entries_.insert(entries_.end(), std::move(entry));
    by_key_.emplace(place->key, place);
}

const TlsSession* SessionCache::find(std::string_view key, Time now) {
    const auto found = by_key_.find(key);
    if (found == by_key_.end() || found->second->session.verification.good_until <= now) {
        return nullptr;
    }
    found->second->used_at = now;
    entries_.splice(entries_.end(), entries_, found->second);
    return &found->second->session;
}

void SessionCache::forget(std::string_view key) {
    if (const auto found = by_key_.extract(key)) {
        held_ -= found.mapped()->size();
        entries_.erase(found.mapped());
    }
}

}  // namespace amble
