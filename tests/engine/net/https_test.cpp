#include <fmt/core.h>
#include <gmock/gmock.h>

#include <list>
#include <thread>

#include "engine/net/download_limits.hpp"
#include "fetching.hpp"
#include "http2_server.hpp"
#include "support/chain.hpp"
#include "support/nginx.hpp"

namespace amble::test {
namespace {

using Act = Http2Server::Act;
using Reason = FetchError::Reason;

constexpr std::string_view published_at = "http://authority.test/intermediate.der";
/// nginx answers "r" if the connection's session was resumed, and otherwise ".".
constexpr std::string_view tells_resumption =
    "location = /resumed { return 200 $ssl_session_reused; }";

/// Its parameter is whether the requests go by a network thread.
class Https : public testing::TestWithParam<bool> {
protected:
    void SetUp() override {
        for (std::size_t i = 0; GetParam() && i < Fetcher::https_hosts_on_the_loop; ++i) {
            fetch(get(fmt::format("https://127.0.1.{}:9/", i + 1)));
        }
    }

    HttpRequest secure(std::string_view path, int port = Nginx::http2_port,
                       std::string_view host = "a.secure.test") const {
        HttpRequest request = get(fmt::format("https://{}:{}{}", host, port, path), "127.0.0.1");
        request.ca_file = chain.root();
        request.wants_tls_details = true;
        return request;
    }

    HttpResponse wait_for(const Listener& listener) {
        while (!listener.response) {
            loop.run_once(Time::max());
        }
        return *listener.response;
    }

    HttpResponse fetch(HttpRequest request) {
        Listener listener;
        fetcher->start(std::move(request), listener);
        return wait_for(listener);
    }

    HttpResponse fetch_and_close(HttpRequest request) {
        request.keep_alive = false;
        return fetch(std::move(request));
    }

    /// What comes of each of so many requests in a row, and what the server saw in all.
    std::vector<std::string> meet(std::vector<Act> script, int tries) {
        const Http2Server server(chain, std::move(script));
        std::vector<std::string> told;
        for (int i = 0; i < tries; ++i) {
            const HttpResponse response = fetch(secure("/", Http2Server::port));
            if (response.error) {
                told.emplace_back(response.error->reason == Reason::unprocessed ? "again"
                                                                                : "failed");
            } else {
                told.emplace_back(response.head.protocol());
            }
        }
        told.push_back(fmt::format("{} on {}", server.requests(), server.connections()));
        fetcher.reset();
        return told;
    }

    Chain chain{std::string(published_at)};
    EventLoop loop;
    std::optional<Fetcher> fetcher{std::in_place, loop};
};

INSTANTIATE_TEST_SUITE_P(On, Https, testing::Bool(),
                         [](const auto& run) { return run.param ? "AThread" : "TheLoop"; });

TEST_P(Https, OnlyLeaveIsAskedOnAnotherThread) {
    struct Witness final : FetchListener {
        mutable std::thread::id asked_on;
        std::vector<std::thread::id> told_on;

        bool may_send() const override {
            asked_on = std::this_thread::get_id();
            return true;
        }
        bool on_head(const ResponseHead& /*head*/) override {
            told_on.push_back(std::this_thread::get_id());
            return true;
        }
        void on_done(HttpResponse response) override { on_head(response.head); }
    } witness;
    const Nginx nginx("", chain.whole(), chain.key());
    fetcher->start(secure("/"), witness);
    while (witness.told_on.size() < 2) {
        loop.run_once(Time::max());
    }
    EXPECT_EQ(witness.asked_on != std::this_thread::get_id(), GetParam());
    EXPECT_THAT(witness.told_on, testing::Each(std::this_thread::get_id()));
}

TEST_P(Https, WritesNothingWithoutLeave) {
    const Http2Server server(chain, {Act::answer});
    Listener listener;
    listener.has_leave = false;
    fetcher->start(secure("/", Http2Server::port), listener);
    EXPECT_EQ(wait_for(listener).error.value().kind, FetchError::Kind::stopped);
    fetcher.reset();
    EXPECT_EQ(server.requests(), 0);
}

TEST_P(Https, DropsAnUnwantedBodyWhetherOrNotItIsAllThere) {
    const Nginx nginx("location = /slow.html { limit_rate 1k; }", chain.whole(), chain.key());
    nginx.add_file("small.html", "small");
    nginx.add_file("slow.html", std::string(1'000'000, 'a'));
    for (const char* path : {"/small.html", "/slow.html"}) {
        Listener listener;
        listener.wants_body = false;
        fetcher->start(secure(path), listener);
        const HttpResponse response = wait_for(listener);
        EXPECT_EQ(response.cut, Cut::unwanted) << path;
        EXPECT_EQ(response.body, "") << path;
        EXPECT_FALSE(response.error) << path;
    }
}

TEST_P(Https, StoppingEndsEveryRequestBeforeItReturns) {
    const Nginx nginx("limit_rate 1k;", chain.whole(), chain.key());
    nginx.add_file("slow.html", std::string(1'000'000, 'a'));
    std::vector<Listener> listeners(40);
    for (std::size_t i = 0; i < listeners.size(); ++i) {
        fetcher->start(secure("/slow.html", Nginx::http1_port, fmt::format("h{}.secure.test", i)),
                       listeners[i]);
    }
    fetcher->stop_all();
    for (const Listener& listener : listeners) {
        EXPECT_EQ(listener.response.value().error.value().kind, FetchError::Kind::stopped);
    }
    EXPECT_LE(fetcher->room_at(), loop.now());
}

TEST_P(Https, LargeDownloadsThatHadToWaitAllEnd) {
    const Nginx nginx("default_type video/mp4;", chain.whole(), chain.key());
    const std::string film(large_download.count + 500'000, 'a');
    nginx.add_file("film", film);
    std::vector<Listener> listeners(most_large_downloads + 4);
    for (std::size_t i = 0; i < listeners.size(); ++i) {
        HttpRequest request = secure("/film", Nginx::http1_port, fmt::format("h{}.secure.test", i));
        request.max_download = Bytes::unlimited();
        fetcher->start(std::move(request), listeners[i]);
    }
    for (const Listener& listener : listeners) {
        EXPECT_EQ(wait_for(listener).body.size(), film.size());
    }
}

TEST_P(Https, ResumesASessionOnlyForItsHostAndItsAuthorities) {
    for (const auto& [protocol, host] :
         {std::pair{"TLSv1.2", "a.secure.test"}, {"TLSv1.3", "b.secure.test"}}) {
        const Nginx nginx(fmt::format("ssl_protocols {}; {}", protocol, tells_resumption),
                          chain.whole(), chain.key());
        HttpRequest request = secure("/resumed", Nginx::http1_port, host);
        EXPECT_EQ(fetch_and_close(request).body, ".") << protocol;
        EXPECT_EQ(fetch_and_close(request).body, "r") << protocol;
        const HttpResponse third = fetch_and_close(request);
        EXPECT_EQ(third.body, "r") << protocol;
        EXPECT_EQ(third.tls.value().key_type, "EC");
        EXPECT_EQ(
            fetch_and_close(secure("/resumed", Nginx::http1_port, fmt::format("x{}", host))).body,
            ".");

        request.ca_file.clear();
        EXPECT_EQ(fetch_and_close(request).error.value().kind, FetchError::Kind::tls);
        for (int i = 0; i < 2; ++i) {
            EXPECT_EQ(fetch(secure("/", Nginx::http1_port, "other.test")).error.value().kind,
                      FetchError::Kind::tls);
        }
    }
}

TEST_P(Https, CompletesAChainWithAFetchedIntermediateAndSaysSo) {
    const Nginx nginx(tells_resumption, chain.leaf(), chain.key());
    const HttpResponse first = fetch(secure("/resumed"));
    EXPECT_EQ(first.error.value().issuer_url, published_at);
    EXPECT_TRUE(first.was_connected);
    EXPECT_FALSE(fetcher->add_intermediate(published_at, "<html>Not found"));
    ASSERT_TRUE(fetcher->add_intermediate(published_at, chain.intermediate_der()));
    for (const char* resumed : {".", "r"}) {
        const HttpResponse response = fetch_and_close(secure("/resumed"));
        EXPECT_EQ(response.body, resumed);
        EXPECT_TRUE(response.tls.value().lacks_intermediate);
    }

    HttpRequest without_the_root = secure("/");
    without_the_root.ca_file.clear();
    const FetchError error = fetch(without_the_root).error.value();
    EXPECT_EQ(error.kind, FetchError::Kind::tls);
    EXPECT_EQ(error.issuer_url, "");
}

TEST_P(Https, AWholeChainLacksNothingThoughItsIntermediateWasFetchedToo) {
    const Nginx nginx("", chain.whole(), chain.key());
    const Finished bag = Process({"openssl", "crl2pkcs7", "-nocrl", "-outform", "DER", "-certfile",
                                  chain.intermediate()})
                             .wait();
    EXPECT_TRUE(fetcher->add_intermediate(published_at, bag.out));
    EXPECT_TRUE(fetcher->add_intermediate(published_at, read_file(chain.intermediate()).value()));
    EXPECT_FALSE(fetch(secure("/")).tls.value().lacks_intermediate);
}

TEST_P(Https, TheAuthoritiesMayBeAnIntermediateAndMustBeReadable) {
    const Nginx nginx("", chain.leaf(), chain.key());
    HttpRequest request = secure("/");
    request.ca_file = chain.intermediate();
    EXPECT_FALSE(fetch(request).error);
    request.ca_file = "missing.pem";
    EXPECT_EQ(fetch(request).error.value().cause, "cannot read the certificates in missing.pem");
}

TEST_P(Https, ARefusedStreamIsToBeSentAgainButNotByLibcurl) {
    EXPECT_THAT(meet({Act::refuse_stream, Act::answer, Act::refuse_stream, Act::answer}, 4),
                testing::ElementsAre("again", "HTTP/2", "again", "HTTP/2", "4 on 3"));
}

TEST_P(Https, SoIsARequestThatAGoawayLeftOut) {
    EXPECT_THAT(meet({Act::go_away, Act::answer, Act::go_away, Act::answer}, 4),
                testing::ElementsAre("again", "HTTP/2", "again", "HTTP/2", "4 on 3"));
}

TEST_P(Https, AConnectionThatJustDiesIsAFailure) {
    EXPECT_THAT(meet({Act::drop, Act::answer, Act::drop}, 3),
                testing::ElementsAre("failed", "HTTP/2", "failed", "3 on 2"));
}

TEST_P(Https, RemembersAServerThatRequiresHttp1) {
    EXPECT_THAT(meet({Act::require_http1}, 3),
                testing::ElementsAre("again", "HTTP/1.1", "HTTP/1.1", "3 on 3"));
}

TEST_P(Https, AGoawayCanRequireHttp1Too) {
    EXPECT_THAT(meet({Act::go_away_for_http1}, 2),
                testing::ElementsAre("again", "HTTP/1.1", "2 on 2"));
}

TEST_P(Https, NoReplyIsLostOrCutWhenNginxRetiresABusyConnection) {
    // With ssi, a reply has no Content-Length by which a cut would show.
    const Nginx nginx("keepalive_requests 50; ssi on;", chain.whole(), chain.key());
    const std::string page(20'000, 'a');
    nginx.add_file("a.html", page);
    std::list<Listener> open;
    for (int wanted = 600; wanted > 0 || !open.empty();) {
        for (; wanted > 0 && open.size() < 64; --wanted) {
            fetcher->start(secure("/a.html"), open.emplace_back());
        }
        loop.run_once(Time::max());
        open.remove_if([&](const Listener& listener) {
            const auto& response = listener.response;
            if (response && response->error) {
                EXPECT_EQ(response->error->reason, Reason::unprocessed) << response->error->cause;
                wanted += response->error->reason == Reason::unprocessed ? 1 : 0;
            } else if (response) {
                EXPECT_EQ(response->body.size(), page.size());
            }
            return response.has_value();
        });
    }
}

}  // namespace
}  // namespace amble::test
