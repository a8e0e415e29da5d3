#include "engine/settings/identity.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/version.hpp"
#include "engine/settings/common_options.hpp"
#include "engine/settings/parsers.hpp"
#include "formats/url/url.hpp"

namespace amble {
namespace {

Result<std::string> parse_token(std::string_view text) {
    const auto fits = [](char c) { return is_alnum(c) || c == '_' || c == '-'; };
    if (text.empty() || !is_alpha(text.front()) || !std::ranges::all_of(text, fits)) {
        return bad_input(fmt::format("{} cannot be named in a robots.txt", in_quotes(text)),
                         "use one word of letters, - and _, like NoteBot");
    }
    return std::string(text);
}

Result<std::string> parse_contact(std::string_view text) {
    auto line = parse_line(text);
    const auto [local_part, domain] = split_once(trim(text), '@');
    if (line && (local_part.empty() || domain.empty())) {
        return bad_input(fmt::format("{} is not an email address", in_quotes(text)),
                         "write one like you@example.org; a web page goes in --info-url");
    }
    return line;
}

Result<std::string> parse_info_url(std::string_view text) {
    const auto url = Url::parse(text);
    if (!url || !parse_line(text)) {
        return bad_input(fmt::format("{} is not a web address", in_quotes(text)),
                         "write one like https://example.org/bot");
    }
    // As written if that is plain, since parsing drops a fragment.
    const bool is_plain = std::ranges::all_of(text, [](char c) { return c > ' ' && c < 0x7f; });
    return is_plain ? std::string(text) : url->href();
}

Result<SigningKey> read_key_file(std::string_view path) {
    // The value is recorded with the run, and an error would repeat it.
    if (path.contains("PRIVATE KEY")) {
        return bad_input("this is the key itself", "give the name of its file");
    }
    const auto file = read_file(path, kibibytes(64));
    return file ? SigningKey::parse(*file) : std::unexpected(file.error());
}

Result<SignatureForm> parse_signature_form(std::string_view text) {
    return parse_choice<SignatureForm>(
        text, {{"dictionary", SignatureForm::dictionary}, {"string", SignatureForm::string}});
}

std::optional<BotAuth> read_signer(const Values& values, std::string_view info_url) {
    std::optional<SigningKey> key;
    values.read_limit(option::sign_key, key, read_key_file);
    if (!key) {
        return std::nullopt;
    }
    const auto page = Url::parse(info_url);
    BotAuth signer{*key, page && page->is_https() ? page->origin() : ""};
    values.read(option::signature_form, signer.form, parse_signature_form);
    return signer;
}

}  // namespace

Identity read_identity(const Values& values) {
    Identity identity;
    values.read(option::name, identity.name, parse_token);
    values.read(option::contact, identity.contact, parse_contact);
    values.read(option::info_url, identity.info_url, parse_info_url);
    identity.signer = read_signer(values, identity.info_url);

    identity.user_agent = fmt::format("{}/{}", identity.name, version());
    if (!identity.info_url.empty()) {
        identity.user_agent += fmt::format(" (+{})", identity.info_url);
    }
    if (const Value* wording = values.find(option::user_agent)) {
        identity.user_agent = wording->parse(parse_line);
        if (!lowercase(identity.user_agent).contains(lowercase(identity.name))) {
            wording->refuse(
                fmt::format("it does not hold the bot's name, {}", identity.name),
                "amble always says who it is: add the name, or set another with --name");
        }
    }
    return identity;
}

}  // namespace amble
