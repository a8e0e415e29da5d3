#include "engine/net/resolver.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <map>

namespace amble {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::StartsWith;
using Strings = std::vector<std::string>;

constexpr char type_a = 1;
constexpr char type_aaaa = 28;

/// Just enough of RFC 1035, on the resolver's own event loop.
class DnsServer {
public:
    static constexpr std::uint16_t port = 5353;

    explicit DnsServer(EventLoop& loop) : socket_(socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)) {
        const sockaddr_in place{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
        if (!socket_ ||
            bind(socket_.get(), reinterpret_cast<const sockaddr*>(&place), sizeof place) != 0) {
            throw Failure(system_error("serve DNS", errno));
        }
        loop.watch(socket_.get(), {.readable = true}, [this](int, Readiness) { serve(); });
    }

    /// "broken.test" gets SERVFAIL, and other unknown names NXDOMAIN. "half-broken.test" gets
    /// SERVFAIL for IPv4, and after that no address for IPv6.
    std::map<std::string, Strings> zone;
    /// The names whose A record was asked for.
    Strings asked;

private:
    void serve() {
        std::string query(512, '\0');
        sockaddr client{};
        socklen_t size = sizeof client;
        recvfrom(socket_.get(), query.data(), query.size(), 0, &client, &size);
        const std::string reply = reply_to(query);
        if (std::exchange(is_held_, false)) {
            held_ = reply;
            return;
        }
        sendto(socket_.get(), reply.data(), reply.size(), 0, &client, size);
        // After the last try of the other question.
        if (std::ranges::count(asked, "half-broken.test") == 3) {
            sendto(socket_.get(), held_.data(), held_.size(), 0, &client, size);
        }
    }

    std::string reply_to(const std::string& query) {
        std::string name;
        std::size_t at = 12;
        for (std::size_t length = 0; (length = static_cast<unsigned char>(query[at])) != 0;) {
            name += (name.empty() ? "" : ".") + query.substr(at + 1, length);
            at += length + 1;
        }
        const char type = query[at + 2];
        if (type == type_a) {
            asked.push_back(name);
        }
        const char trouble = name == "broken.test" ? 2 : 3;
        std::string reply =
            query.substr(0, 2) + "\x81\x80\0\1\0\0\0\0\0\0"s + query.substr(12, at - 7);
        if (name == "half-broken.test") {
            reply[3] = static_cast<char>(reply[3] | (type == type_a ? 2 : 0));
            is_held_ = type == type_aaaa;
            return reply;
        }
        if (!zone.contains(name)) {
            reply[3] = static_cast<char>(reply[3] | trouble);
            return reply;
        }
        for (const std::string& text : zone.at(name)) {
            const IpAddress address = IpAddress::parse(text).value();
            if (type == (address.is_v4() ? type_a : type_aaaa)) {
                const char length = address.is_v4() ? 4 : 16;
                reply += "\xc0\x0c\0"s + type + "\0\1\0\0\1\0\0"s + length;
                reply.append(address.bytes.end() - length, address.bytes.end());
                ++reply[7];
            }
        }
        return reply;
    }

    Descriptor socket_;
    std::string held_;
    bool is_held_ = false;
};

class Resolving : public testing::Test {
protected:
    Lookup look_up(std::string_view host) {
        std::optional<Lookup> answer;
        resolver.resolve(host, [&](const Lookup& lookup) { answer = lookup; });
        while (!answer) {
            loop.run_once(Time::max());
        }
        return *answer;
    }

    Strings addresses_of(std::string_view host) {
        const Lookup lookup = look_up(host);
        Strings addresses;
        for (const IpAddress& address : lookup.value()) {
            addresses.push_back(address.to_string());
        }
        return addresses;
    }

    bool probe(std::string name) {
        std::optional<bool> works;
        resolver.probe(std::move(name), [&](bool answer) { works = answer; });
        while (!works) {
            loop.run_once(Time::max());
        }
        return *works;
    }

    EventLoop loop;
    DnsServer server{loop};
    Resolver resolver{
        loop,
        {*FixedAnswer::parse("a.fixed=127.0.0.7"), *FixedAnswer::parse("*.fixed=::1")},
        fmt::format("127.0.0.1:{}", DnsServer::port),
        {"wiki"}};
};

TEST_F(Resolving, GivesAddressesInOneOrderWithIpv6Second) {
    server.zone["a.test"] = {"fd00::2", "127.0.0.3", "fd00::1", "127.0.0.2", "127.0.0.3"};
    EXPECT_THAT(addresses_of("a.test"),
                ElementsAre("127.0.0.2", "fd00::1", "127.0.0.3", "fd00::2"));
}

TEST_F(Resolving, AsksOnceForANameHoweverManyWantIt) {
    server.zone["a.test"] = {"127.0.0.2"};
    int answers = 0;
    resolver.resolve("a.test", [&](const Lookup&) { ++answers; });
    EXPECT_TRUE(look_up("a.test"));
    EXPECT_TRUE(look_up("a.test"));
    EXPECT_EQ(answers, 1);
    EXPECT_THAT(server.asked, ElementsAre("a.test"));
}

TEST_F(Resolving, TellsAMissingNameFromABrokenServer) {
    EXPECT_TRUE(look_up("missing.test").error().no_such_host);
    EXPECT_TRUE(look_up("missing.test").error().no_such_host);
    EXPECT_THAT(server.asked, ElementsAre("missing.test"));
    EXPECT_FALSE(look_up("broken.test").error().no_such_host);
    EXPECT_THAT(look_up("broken.test").error().cause, StartsWith("no DNS answer"));
}

TEST_F(Resolving, AsksNothingForLiteralsFixedAnswersAndLocalhost) {
    EXPECT_THAT(addresses_of("[fd00::1]"), ElementsAre("fd00::1"));
    EXPECT_THAT(addresses_of("a.fixed"), ElementsAre("127.0.0.7"));
    EXPECT_THAT(addresses_of("b.fixed"), ElementsAre("::1"));
    for (const auto* host : {"localhost", "localhost.", "app.localhost"}) {
        EXPECT_THAT(addresses_of(host), ElementsAre("127.0.0.1", "::1")) << host;
    }
    EXPECT_THAT(server.asked, IsEmpty());
}

TEST_F(Resolving, MovesOnFromADeadAddressOnce) {
    server.zone["a.test"] = {"127.0.0.2", "127.0.0.3"};
    const IpAddress dead = look_up("a.test")->front();
    resolver.demote("a.test", dead);
    resolver.demote("a.test", dead);
    EXPECT_THAT(addresses_of("a.test"), ElementsAre("127.0.0.3", "127.0.0.2"));
}

TEST_F(Resolving, WorksThroughMoreNamesThanItAsksAtOnce) {
    int answered = 0;
    int found = 0;
    for (int i = 0; i < 200; ++i) {
        const std::string host = fmt::format("{}.test", i);
        server.zone[host] = {"127.0.0.2"};
        resolver.resolve(host, [&](const Lookup& lookup) {
            ++answered;
            found += lookup ? 1 : 0;
        });
    }
    while (answered < 200) {
        loop.run_once(Time::max());
    }
    EXPECT_EQ(found, 200);
}

TEST_F(Resolving, SearchDomainsAreOnlyForNamesThatTheUserTyped) {
    setenv("LOCALDOMAIN", "corp.test", 1);  // NOLINT(concurrency-mt-unsafe): there is one thread.
    server.zone["wiki.corp.test"] = {"127.0.0.2"};
    server.zone["linked.corp.test"] = {"127.0.0.3"};
    EXPECT_THAT(addresses_of("wiki"), ElementsAre("127.0.0.2"));
    EXPECT_TRUE(look_up("linked").error().no_such_host);
    EXPECT_THAT(server.asked, ElementsAre("wiki.corp.test", "linked"));
}

TEST_F(Resolving, AProbePassesTheCacheBy) {
    EXPECT_FALSE(probe(""));
    server.zone[""] = {};
    EXPECT_TRUE(probe(""));
    server.zone["a.test"] = {"127.0.0.2"};
    EXPECT_TRUE(look_up("a.test"));
    EXPECT_TRUE(probe("a.test"));
    server.zone.erase("a.test");
    EXPECT_FALSE(probe("a.test"));
}

TEST_F(Resolving, ForgetsAFailureAndNeverAnAddress) {
    EXPECT_FALSE(look_up("a.test"));
    server.zone["a.test"] = {"127.0.0.2"};
    resolver.forget("a.test");
    EXPECT_TRUE(look_up("a.test"));
    resolver.forget("a.test");
    EXPECT_TRUE(look_up("a.test"));
    EXPECT_THAT(server.asked, ElementsAre("a.test", "a.test"));
}

TEST_F(Resolving, NoIpv6AddressDoesNotHideThatTheOtherQuestionFailed) {
    EXPECT_FALSE(look_up("half-broken.test").error().no_such_host);
    server.zone["mail-only.test"] = {};
    EXPECT_TRUE(look_up("mail-only.test").error().no_such_host);
}

}  // namespace
}  // namespace amble
