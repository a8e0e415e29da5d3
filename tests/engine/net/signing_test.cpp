#include <fmt/core.h>
#include <gmock/gmock.h>
#include <openssl/evp.h>

#include "base/handle.hpp"
#include "base/markup/base64.hpp"
#include "base/text.hpp"
#include "engine/net/bot_auth.hpp"
#include "support/amble.hpp"
#include "support/site.hpp"

namespace amble::test {
namespace {

using testing::HasSubstr;
using testing::MatchesRegex;

/// test-key-ed25519, of RFC 9421 appendix B.1.4.
const std::string rfc_key =
    "-----BEGIN PRIVATE KEY-----\n"
    "MC4CAQAwBQYDK2VwBCIEIJ+DYvh6SEqVTm50DFtMDoQikTmiCqirVv9mWG9qfSnF\n"
    "-----END PRIVATE KEY-----\n";
constexpr std::string_view rfc_public_part = "JrQLj5P_89iXES9-vFgrIy29clF9CC_oPPsw3c5D0bs";
constexpr std::string_view rfc_key_id = "poqkLGiymh_W0uP6PZFw-dvez3QJT5SolqXBCW38r0U";

const unsigned char* raw(std::string_view text) {
    return reinterpret_cast<const unsigned char*>(text.data());
}

bool is_signed_by_rfc_key(std::string_view base, std::string_view header) {
    const std::string signature = decode_base64(split(header, ":").at(1)).value();
    const std::string key_bytes =
        decode_base64("JrQLj5P/89iXES9+vFgrIy29clF9CC/oPPsw3c5D0bs").value();
    const Handle<EVP_PKEY, EVP_PKEY_free> key(
        EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, nullptr, raw(key_bytes), key_bytes.size()));
    const Handle<EVP_MD_CTX, EVP_MD_CTX_free> context(EVP_MD_CTX_new());
    return EVP_DigestVerifyInit(context.get(), nullptr, nullptr, nullptr, key.get()) == 1 &&
           EVP_DigestVerify(context.get(), raw(signature), signature.size(), raw(base),
                            base.size()) == 1;
}

/// As a site would: from the request as it came, and the public key alone.
bool has_good_signature(const Hit& hit) {
    const std::string input = hit.header("Signature-Input").value().substr(5);
    const std::string agent = hit.header("Signature-Agent").value_or("");
    const std::map<std::string_view, std::string> parts{
        {R"("@authority")", hit.header("Host").value()},
        {R"("@method")", hit.method},
        {R"("@path")", std::string(split_once(hit.path, '?').first)},
        {R"("signature-agent")", agent},
        {R"("signature-agent";key="sig1")", std::string(split_once(agent, '=').second)}};
    std::string base;
    for (const std::string_view name : split(split_once(input, ')').first, "( ")) {
        base += fmt::format("{}: {}\n", name, parts.at(name));
    }
    base += "\"@signature-params\": " + input;
    return is_signed_by_rfc_key(base, hit.header("Signature").value());
}

TEST(Signing, GivesTheSignatureOfRfc9421AppendixB26) {
    const std::vector<Header> headers =
        sign_message(or_throw(SigningKey::parse(rfc_key)), "sig-b26",
                     {{R"("date")", "Tue, 20 Apr 2021 02:07:55 GMT"},
                      {R"("@method")", "POST"},
                      {R"("@path")", "/foo"},
                      {R"("@authority")", "example.com"},
                      {R"("content-type")", "application/json"},
                      {R"("content-length")", "18"}},
                     R"(;created=1618884473;keyid="test-key-ed25519")");
    EXPECT_EQ(headers.at(0).value,
              R"(sig-b26=("date" "@method" "@path" "@authority" "content-type" "content-length"))"
              R"(;created=1618884473;keyid="test-key-ed25519")");
    EXPECT_EQ(headers.at(1).value,
              "sig-b26=:wqcAqbmYJ2ji2glfAMaRy4gruYYnx2nEFN2HN6jrnDnQCK1u02Gb04v9EDgwUPiu4A0w6vuQv5l"
              "Ip5WPpBKRCw==:");
}

TEST(Signing, TheDirectoryHoldsThePublicKeyUnderItsThumbprint) {
    const Json key{{"kty", "OKP"},
                   {"crv", "Ed25519"},
                   {"kid", rfc_key_id},
                   {"x", rfc_public_part},
                   {"use", "sig"}};
    EXPECT_EQ(Json::parse(key_directory({or_throw(SigningKey::parse(rfc_key))})),
              (Json{{"keys", Json::array({key})}}));
}

TEST(Signing, EachKeyOfTheDirectorySignsForTheNameThatServesIt) {
    const std::vector<Header> headers =
        key_directory_headers({SigningKey::generate(), or_throw(SigningKey::parse(rfc_key))},
                              Url::parse("https://Bot.test:443/about").value(), Time(1000s));
    EXPECT_EQ(headers.at(0).value, "application/http-message-signatures-directory+json");
    const std::string input(split_once(split(headers.at(1).value, ",").at(1), '=').second);
    EXPECT_THAT(
        input,
        MatchesRegex(fmt::format(
            R"(\("@authority";req\);created=1000;expires=31537000;keyid="{}";.*;tag="http-message-signatures-directory")",
            rfc_key_id)));
    const std::string_view signature = split(headers.at(2).value, ",").at(1);
    EXPECT_TRUE(signature.starts_with("sig2=:"));
    const auto base_at = [&](std::string_view host) {
        return fmt::format("\"@authority\";req: {}\n\"@signature-params\": {}", host, input);
    };
    EXPECT_TRUE(is_signed_by_rfc_key(base_at("bot.test"), signature));
    EXPECT_FALSE(is_signed_by_rfc_key(base_at("mirror.test"), signature));
}

TEST(Signing, ByDefaultARequestHasNothingThatCloudflareRefuses) {
    const BotAuth signer{SigningKey::generate(), "https://bot.test"};
    const auto headers = signer.headers_for("GET", Url::parse("https://a.test/").value(), Time());
    EXPECT_THAT(headers.at(0).value,
                testing::StartsWith(R"(sig1=("@authority" "@method" "@path" "signature-agent");)"));
    EXPECT_EQ(headers.at(2).value, R"("https://bot.test")");
}

TEST(Signing, ReadsAKeyAsItWasPasted) {
    std::string pasted = "\xef\xbb\xbf";
    for (const std::string_view line : split(rfc_key, "\n")) {
        pasted += fmt::format("  {}\r\n", line);
    }
    EXPECT_EQ(or_throw(SigningKey::parse(pasted)).id(), rfc_key_id);
    const SigningKey made = SigningKey::generate();
    EXPECT_EQ(or_throw(SigningKey::parse(made.to_pem())).id(), made.id());
}

TEST(Signing, ABadKeyIsNamedForWhatItIsAndNothingIsSent) {
    const Amble amble;
    const Site site;
    const Finished made = amble.shell(
        "openssl genpkey -algorithm ed25519 -aes128 -pass pass:1234 -out locked.pem && "
        "openssl genpkey -algorithm x25519 -out other.pem && "
        "openssl pkey -in other.pem -pubout -out public.pem && touch empty.pem");
    ASSERT_EQ(made.status, 0) << made.err;
    const std::map<std::string, std::string> causes{
        {"locked.pem", "has a passphrase"}, {"other.pem", "not an Ed25519 key"},
        {"public.pem", "a public key"},     {"empty.pem", "not a private key"},
        {"missing.pem", "cannot read"},     {rfc_key, "the key itself"}};
    for (const auto& [file, cause] : causes) {
        const std::string error = amble.expect(2, {"crawl", site.url(), "--sign-key=" + file}).err;
        EXPECT_THAT(error, HasSubstr(cause));
        EXPECT_FALSE(error.contains("MC4CAQ"));
    }
    EXPECT_TRUE(site.hits().empty());
}

TEST(Signing, EveryRequestIsSignedAfreshInEitherForm) {
    const std::map<std::string, std::string> agents{{"dictionary", R"(sig1="https://bot.test")"},
                                                    {"string", R"("https://bot.test")"}};
    for (const auto& [form, agent] : agents) {
        const Amble amble;
        const Site site({{"/", page({"/a?b=c"})}, {"*", page()}});
        amble.expect(0, {"crawl", site.url(), "--pages-only", "--delay", "0", "--info-url",
                         "https://bot.test/about", "--sign-key", amble.write("key.pem", rfc_key),
                         "--signature-form", form});
        std::set<std::string> inputs;
        for (Hit hit : site.hits()) {
            EXPECT_EQ(hit.header("Signature-Agent"), agent);
            const std::string input = *inputs.insert(hit.header("Signature-Input").value()).first;
            EXPECT_THAT(
                input,
                MatchesRegex(fmt::format(
                    R"(sig1=\("@authority" .*"signature-agent".*\);created=[0-9]+;expires=[0-9]+;keyid="{}";.*tag="web-bot-auth")",
                    rfc_key_id)));
            EXPECT_TRUE(has_good_signature(hit)) << hit.head;
            hit.path = "/elsewhere";
            EXPECT_FALSE(has_good_signature(hit));
        }
        EXPECT_EQ(inputs.size(), 3);
    }
}

TEST(Signing, WithoutAnHttpsPageItNamesNoDirectoryAndWarns) {
    const Amble amble;
    const Site site({{"/", page()}});
    const Finished crawl = amble.expect(
        0, {"crawl", site.url(), "--delay", "0", "--sign-key", amble.write("key.pem", rfc_key)});
    EXPECT_THAT(crawl.err, HasSubstr("--info-url"));
    EXPECT_EQ(site.hits().at(0).header("Signature-Agent"), std::nullopt);
    EXPECT_TRUE(has_good_signature(site.hits().at(0)));
}

}  // namespace
}  // namespace amble::test
