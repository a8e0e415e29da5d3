#pragma once

#include <functional>
#include <list>
#include <mutex>
#include <thread>

#include "base/file.hpp"

namespace amble::test {

/// Passes TCP on from one loopback port to another, and loses some answers.
class Relay {
public:
    /// Asked of each piece that a client sends, one at a time. After a "yes" the piece is passed
    /// on, and the connection is closed as soon as the server answers.
    using Choice = std::function<bool(std::string_view)>;

    Relay(int from_port, int to_port, Choice loses_answer);
    Relay(const Relay&) = delete;
    Relay& operator=(const Relay&) = delete;
    ~Relay();

private:
    void accept_all();
    void pass_on(const std::stop_token& stop, int client);

    int to_port_;
    Choice loses_answer_;
    std::mutex mutex_;
    Descriptor listener_;
    std::list<std::jthread> connections_;
    std::jthread acceptor_;
};

}  // namespace amble::test
