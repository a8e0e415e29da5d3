#include "engine/settings/identity.hpp"

#include <fmt/core.h>

#include "base/version.hpp"
#include "engine/settings/common_options.hpp"
#include "formats/url/url.hpp"

namespace amble {
namespace {

std::optional<BotAuth> read_signer(const Values& values, std::string_view info_url) {
    const std::optional<SigningKey> key = values.get(option::sign_key);
    if (!key) {
        return std::nullopt;
    }
    const auto page = Url::parse(info_url);
    BotAuth signer{*key, page && page->is_https() ? page->origin() : ""};
    values.read(option::signature_form, signer.form);
    return signer;
}

}  // namespace

Identity read_identity(const Values& values) {
    Identity identity;
    values.read(option::name, identity.name);
    values.read(option::contact, identity.contact);
    values.read(option::info_url, identity.info_url);
    identity.signer = read_signer(values, identity.info_url);

    identity.user_agent = fmt::format("{}/{}", identity.name, version());
    if (!identity.info_url.empty()) {
        identity.user_agent += fmt::format(" (+{})", identity.info_url);
    }
    if (const Value* wording = values.find(option::user_agent)) {
        identity.user_agent = values.get(option::user_agent);
        if (!lowercase(identity.user_agent).contains(lowercase(identity.name))) {
            wording->refuse(
                fmt::format("it does not hold the bot's name, {}", identity.name),
                "amble always says who it is: add the name, or set another with --name");
        }
    }
    return identity;
}

}  // namespace amble
