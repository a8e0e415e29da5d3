#pragma once

#include <functional>
#include <string>

#include "base/serve/server.hpp"
#include "engine/settings/listen_address.hpp"

namespace amble::cli {

/// Serves `/metrics` over HTTP, on threads of its own. Nothing can be changed through it.
class MetricsServer {
public:
    /// Throws `Failure` if the address cannot be had.
    MetricsServer(const ListenAddress& address, std::function<std::string()> metrics);

    const std::string& url() const { return url_; }

private:
    serve::Server server_;
    std::string url_;
};

}  // namespace amble::cli
