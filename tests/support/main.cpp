// Every test program starts here, in a network namespace of its own: loopback is its only network.

#include <fcntl.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>

#include "base/file.hpp"

namespace {

void write_setting(const char* path, std::string_view value) {
    amble::or_throw(amble::File::open(path, O_WRONLY)).write(value);
}

bool enter_private_network() {
    if (unshare(CLONE_NEWNET) == 0) {
        return true;
    }
    const std::string user = fmt::format("0 {} 1", geteuid());
    const std::string group = fmt::format("0 {} 1", getegid());
    if (unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0) {
        return false;
    }
    write_setting("/proc/self/setgroups", "deny");
    write_setting("/proc/self/uid_map", user);
    write_setting("/proc/self/gid_map", group);
    return true;
}

bool bring_loopback_up() {
    const amble::Descriptor control(socket(AF_INET, SOCK_DGRAM, 0));
    ifreq request{};
    std::string_view("lo").copy(request.ifr_name, IFNAMSIZ);
    request.ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING;
    return ioctl(control.get(), SIOCSIFFLAGS, &request) == 0;
}

}  // namespace

int main(int argc, char** argv) {
    testing::InitGoogleMock(&argc, argv);
    if (!enter_private_network() || !bring_loopback_up()) {
        std::fputs("The tests need a network namespace: allow user namespaces, or run as root.\n",
                   stderr);
        return 1;
    }
    std::signal(SIGPIPE, SIG_IGN);
    return RUN_ALL_TESTS();
}
