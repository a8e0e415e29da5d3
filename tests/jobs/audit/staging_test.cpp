// Where `--robots-file` may stand in for a site's own rules.

#include "jobs/audit/auditing.hpp"

namespace amble::test {
namespace {

class Staging : public Auditing {
protected:
    Staging() {
        site.route("/robots.txt", plain("User-agent: *\nDisallow: /"));
        site.route("/", page({"/open", "/closed"}));
        amble.write("robots.txt", "User-agent: *\nDisallow: /closed\n");
    }
};

TEST_F(Staging, WithoutOtherRulesAClosedSiteIsNotRead) {
    EXPECT_THAT(audit({}, 3).err, HasSubstr("--robots-file"));
    EXPECT_THAT(site.pages(), IsEmpty());
}

TEST_F(Staging, OtherRulesHoldOnAPrivateAddress) {
    audit({"--robots-file", "robots.txt"});
    EXPECT_THAT(site.hits_to("/open"), SizeIs(1));
    EXPECT_THAT(site.hits_to("/closed"), IsEmpty());
    EXPECT_THAT(found("robots-blocks-page"), ElementsAre("/closed"));
}

/// A SOCKS5 proxy that leads every connection to one server.
constexpr std::string_view relay_script = R"(
import asyncio, sys

async def pump(source, sink):
    while piece := await source.read(65536):
        sink.write(piece)
    sink.close()

async def relay(reader, writer):
    for answer in (b"\5\0", b"\5\0\0\1" + bytes(6)):
        if not await reader.read(512):
            return
        writer.write(answer)
    site_reader, site_writer = await asyncio.open_connection(*sys.argv[1:])
    await asyncio.gather(pump(reader, site_writer), pump(site_reader, writer))

async def main():
    await (await asyncio.start_server(relay, "127.0.0.1", 1080)).serve_forever()

asyncio.run(main())
)";

/// Behind a proxy that looks names up, the site's address is not known to be private.
class RemoteStaging : public Staging {
protected:
    RemoteStaging() {
        wait_until([] { return is_listening(1080); });
    }

    Finished audit_by_proxy(Arguments flags, int status) const {
        flags.insert(flags.begin(), {"audit", "http://staging.test/", "--no-render", "--proxy",
                                     "socks5h://127.0.0.1:1080", "--robots-file", "robots.txt"});
        return amble.expect(status, std::move(flags));
    }

    Process relay{
        {"python3", "-c", std::string(relay_script), site.address(), std::to_string(site.port())}};
};

TEST_F(RemoteStaging, OtherRulesAreRefusedWithoutCredentials) {
    EXPECT_THAT(audit_by_proxy({}, 2).err, HasSubstr("only for a staging site"));
    EXPECT_THAT(site.hits(), IsEmpty());
}

TEST_F(RemoteStaging, CredentialsThatAreNotNeededProveNothing) {
    EXPECT_THAT(audit_by_proxy({"--basic-auth", "me:secret"}, 2).err,
                HasSubstr("only for a staging site"));
    EXPECT_THAT(site.pages(), IsEmpty());
}

TEST_F(RemoteStaging, OtherRulesHoldBehindCredentials) {
    site.handle("/robots.txt", [](const Hit& hit) {
        return hit.header("Authorization") ? plain("User-agent: *\nDisallow: /")
                                           : Response{.status = 401};
    });
    audit_by_proxy({"--basic-auth", "me:secret"}, 0);
    EXPECT_THAT(site.hits_to("/open"), SizeIs(1));
    EXPECT_THAT(site.hits_to("/closed"), IsEmpty());
}

}  // namespace
}  // namespace amble::test
