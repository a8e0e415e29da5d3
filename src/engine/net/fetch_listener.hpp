#pragma once

#include "engine/net/http.hpp"

namespace amble {

/// Receives the events of one request. It must live until `on_done`.
class FetchListener {
public:
    virtual ~FetchListener() = default;

    /// Asked once the connection is made, just before the request is written. False stops it.
    /// This alone may be called on another thread than the fetcher's.
    virtual bool may_send() const { return true; }
    /// Returns whether the body is wanted. It runs inside libcurl, so it must not throw or fetch.
    virtual bool on_head(const ResponseHead& head) = 0;
    virtual void on_done(HttpResponse response) = 0;
};

}  // namespace amble
