#include "base/serve/local_server.hpp"

#include <fmt/core.h>

#include <cerrno>

namespace amble::serve {

LocalServer::LocalServer(std::optional<int> chosen, int usual, int host, const Capacity& capacity)
    : Server(capacity), address_(fmt::format("127.0.0.{}", host)) {
    if (!bind(address_, chosen.value_or(usual)) && (chosen || !bind(address_, 0))) {
        const int cause = errno;
        const Error failure =
            system_error(fmt::format("listen on {}:{}", address_, chosen.value_or(0)), cause);
        throw Failure(cannot_do(failure.cause, "choose another port with --port"));
    }
}

std::string LocalServer::origin() const {
    return fmt::format("http://{}:{}", address_, port());
}

}  // namespace amble::serve
