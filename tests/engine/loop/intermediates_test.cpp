// A server that leaves its intermediate certificate out of its chain.

#include <gmock/gmock.h>

#include "engine/loop/engine_rig.hpp"
#include "support/chain.hpp"
#include "support/nginx.hpp"

namespace amble::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class OutcomeOf final : public Task {
public:
    OutcomeOf(std::string_view url, std::vector<std::string>& outcomes)
        : Task({.url = Url::parse(url).value()}), outcomes_(outcomes) {}

    void answered(Reply& reply) override { outcomes_.push_back(reply.outcome_text()); }
    void refused(const Refusal& refusal) override { outcomes_.push_back(refusal.detail); }

private:
    std::vector<std::string>& outcomes_;
};

/// The rig's site is the authority's.
class ShortChain : public EngineRig {
protected:
    std::vector<std::string> fetch_two_pages() {
        site.route("/ca.der", {.body = chain.intermediate_der(), .type = "application/pkix-cert"});
        nginx.add_file("a", "A");
        settings.sites.general.ca_file = chain.root();
        settings.sites.general.others_policy.gap = 0s;
        settings.guard.named_hosts.emplace(Url::parse(Nginx::url("/"))->host());
        std::vector<std::string> outcomes;
        for (const char* path : {"/a", "/b"}) {
            engine().submit(std::make_unique<OutcomeOf>(Nginx::url(path), outcomes));
        }
        run();
        return outcomes;
    }

    Chain chain{site.url("/ca.der")};
    Nginx nginx{"", chain.leaf(), chain.key()};
};

TEST_F(ShortChain, IsCompletedOnceThroughTheGate) {
    EXPECT_THAT(fetch_two_pages(), testing::UnorderedElementsAre("status 200", "status 404"));
    EXPECT_THAT(site.paths(), ElementsAre("/robots.txt", "/ca.der"));
}

TEST_F(ShortChain, IsNotCompletedFromAPrivateAddress) {
    settings.guard.named_hosts.clear();
    EXPECT_THAT(fetch_two_pages(), ElementsAre(HasSubstr("certificate"), HasSubstr("certificate")));
    EXPECT_THAT(site.paths(), IsEmpty());
    EXPECT_THAT(warnings, testing::Contains(HasSubstr("not a public address")));
}

}  // namespace
}  // namespace amble::test
