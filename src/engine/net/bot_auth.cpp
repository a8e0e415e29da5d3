#include "engine/net/bot_auth.hpp"

#include <fmt/format.h>
#include <openssl/rand.h>

#include "base/markup/base64.hpp"

namespace amble {
namespace {

constexpr std::string_view bot_label = "sig1";
/// Long enough for a slow connection and a wrong clock, and too short to be worth stealing.
constexpr std::chrono::seconds signature_lifetime = 5min;
/// Some verifiers take no other size.
constexpr int nonce_size = 64;

std::string fresh_nonce() {
    std::string bytes(nonce_size, '\0');
    if (RAND_bytes(reinterpret_cast<unsigned char*>(bytes.data()), nonce_size) != 1) {
        throw Failure(cannot_do("OpenSSL has no random numbers", "check its configuration"));
    }
    return encode_base64(bytes);
}

std::string parameters_for(const SigningKey& key, Time now, std::chrono::seconds lifetime,
                           std::string_view tag) {
    const auto created = std::chrono::floor<std::chrono::seconds>(now).time_since_epoch();
    return fmt::format(R"(;created={};expires={};keyid="{}";alg="ed25519";nonce="{}";tag="{}")",
                       created.count(), (created + lifetime).count(), key.id(), fresh_nonce(), tag);
}

}  // namespace

std::vector<Header> sign_message(const SigningKey& key, std::string_view label,
                                 const std::vector<SignedComponent>& components,
                                 std::string_view parameters) {
    std::string base;
    std::vector<std::string_view> identifiers;
    for (const SignedComponent& component : components) {
        base += fmt::format("{}: {}\n", component.identifier, component.value);
        identifiers.emplace_back(component.identifier);
    }
    const std::string input = fmt::format("({}){}", fmt::join(identifiers, " "), parameters);
    base += "\"@signature-params\": " + input;
    return {{"Signature-Input", fmt::format("{}={}", label, input)},
            {"Signature", fmt::format("{}=:{}:", label, encode_base64(key.sign(base)))}};
}

std::vector<Header> BotAuth::headers_for(std::string_view method, const Url& url, Time now) const {
    std::vector<SignedComponent> components{{R"("@authority")", std::string(url.authority())},
                                            {R"("@method")", std::string(method)},
                                            {R"("@path")", std::string(url.path())}};
    const bool is_member = form == SignatureForm::dictionary;
    const std::string quoted = fmt::format(R"("{}")", agent);
    if (!agent.empty()) {
        const std::string member = is_member ? fmt::format(R"(;key="{}")", bot_label) : "";
        components.push_back({R"("signature-agent")" + member, quoted});
    }
    std::vector<Header> headers = sign_message(
        key, bot_label, components, parameters_for(key, now, signature_lifetime, "web-bot-auth"));
    if (!agent.empty()) {
        headers.push_back(
            {"Signature-Agent", is_member ? fmt::format("{}={}", bot_label, quoted) : quoted});
    }
    return headers;
}

std::string key_directory(const std::vector<SigningKey>& keys) {
    std::vector<std::string> entries;
    entries.reserve(keys.size());
    for (const SigningKey& key : keys) {
        entries.push_back(
            fmt::format(R"({{"kty":"OKP","crv":"Ed25519","kid":"{}","x":"{}","use":"sig"}})",
                        key.id(), key.public_part()));
    }
    return fmt::format("{{\"keys\":[{}]}}\n", fmt::join(entries, ","));
}

std::vector<Header> key_directory_headers(const std::vector<SigningKey>& keys, const Url& origin,
                                          Time now) {
    std::vector<std::string> inputs;
    std::vector<std::string> signatures;
    for (const SigningKey& key : keys) {
        const std::vector<Header> own = sign_message(
            key, fmt::format("sig{}", inputs.size() + 1),
            {{R"("@authority";req)", std::string(origin.authority())}},
            parameters_for(key, now, key_directory_lifetime, "http-message-signatures-directory"));
        inputs.push_back(own.front().value);
        signatures.push_back(own.back().value);
    }
    return {{"Content-Type", std::string(key_directory_type)},
            {"Signature-Input", fmt::format("{}", fmt::join(inputs, ", "))},
            {"Signature", fmt::format("{}", fmt::join(signatures, ", "))}};
}

}  // namespace amble
