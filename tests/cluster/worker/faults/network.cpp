#include "cluster/worker/faults/network.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace amble::test {
namespace {

Finished try_script(const std::string& script) {
    return Process({"sh", "-ec", "PATH=$PATH:/usr/sbin; " + script}).wait();
}

void run_script(const std::string& script) {
    if (const Finished finished = try_script(script); finished.status != 0) {
        throw std::runtime_error(script + ": " + finished.err);
    }
}

}  // namespace

void Network::make_addresses() {
    run_script(fmt::format("ip route replace local {} dev lo; ip route replace local {}0/24 dev lo",
                           database_address, web_addresses));
}

Network::Network(int number) : number_(number) {
    wait_until([this] { return recorder_.out().ends_with('\n'); });
    pid_ = trim(recorder_.out());
    constexpr std::string_view script = R"(
        ip link add cable{0} type veth peer name cable{0} netns {1}
        ip address add 10.3.{0}.1/24 dev cable{0}
        ip link set cable{0} up
        nsenter --net=/proc/{1}/ns/net sh -ec '
            ip address add 10.3.{0}.2/24 dev cable{0}
            ip link set cable{0} up
            ip route add {2} via 10.3.{0}.1')";
    run_script(fmt::format(script, number_of(Cable::database), pid_, database_address));
    run_script(
        fmt::format(script, number_of(Cable::web), pid_, fmt::format("{}0/24", web_addresses)));
}

/// The kernel would remove the cables too, but perhaps only after the next test has made its own.
Network::~Network() {
    try {
        try_script(fmt::format("ip link delete cable{}; ip link delete cable{}",
                               number_of(Cable::database), number_of(Cable::web)));
    } catch (const std::exception& problem) {
        std::fputs(problem.what(), stderr);
    }
}

void Network::cut(Cable cable) const {
    run_script(fmt::format("ip link set cable{} down", number_of(cable)));
}

void Network::mend(Cable cable) const {
    run_script(fmt::format("ip link set cable{} up", number_of(cable)));
}

}  // namespace amble::test
