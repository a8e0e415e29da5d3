#pragma once

#include "base/serve/server.hpp"

namespace amble::serve {

/// A server that only this machine can reach, on 127.0.0.`host`.
class LocalServer : public Server {
public:
    /// Takes `chosen`, where 0 is any free port, or throws `Failure`. With no choice it takes
    /// `usual`, or any other if that is in use.
    LocalServer(std::optional<int> chosen, int usual, int host = 1, const Capacity& capacity = {});

    /// Such as "http://127.0.0.1:8417".
    std::string origin() const;

private:
    std::string address_;
};

}  // namespace amble::serve
