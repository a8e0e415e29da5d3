// What an audit learns from a real handshake.

#include "jobs/audit/auditing.hpp"
#include "support/chain.hpp"
#include "support/nginx.hpp"

namespace amble::test {
namespace {

/// The rig's site is the certificate authority's.
class OverHttps : public Auditing {
protected:
    /// The cases of `tls-chain-incomplete`, for a server that sends these certificates.
    Strings cases_with(const Path& sent) {
        site.route("/ca.der", file("application/pkix-cert", chain.intermediate_der()));
        const Nginx nginx("", sent, chain.key());
        nginx.add_file("index.html", "<title>Home</title><h1>Home</h1>");
        amble.expect(0, {"audit", start, "--no-render", "--resolve", "*.secure.test=127.0.0.1",
                         "--allow-net", "127.0.0.0/8", "--ca-file", chain.root()});
        EXPECT_EQ(row_where(amble.rows("pages"), "url", start).at("status"), 200);
        return found("tls-chain-incomplete");
    }

    const std::string start = fmt::format("https://shop.secure.test:{}/", Nginx::http2_port);
    Chain chain{site.url("/ca.der")};
};

TEST_F(OverHttps, AChainWithoutItsIntermediateIsReadAndReported) {
    EXPECT_THAT(cases_with(chain.leaf()), ElementsAre(start));
}

TEST_F(OverHttps, AWholeChainIsNoFinding) {
    EXPECT_THAT(cases_with(chain.whole()), IsEmpty());
    EXPECT_THAT(site.paths(), IsEmpty());
}

}  // namespace
}  // namespace amble::test
