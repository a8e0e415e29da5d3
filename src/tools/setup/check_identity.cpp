#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "engine/gate/exclusion_file.hpp"
#include "engine/gate/host_map.hpp"
#include "tools/setup/doctor.hpp"

namespace amble::setup {
namespace {

/// Names that RFC 2606 keeps for examples, and so those of a config that was copied and not edited.
bool is_placeholder(std::string_view host) {
    constexpr auto reserved = std::to_array<std::string_view>(
        {"example.com", "example.net", "example.org", "example", "invalid", "localhost", "test"});
    return std::ranges::any_of(reserved,
                               [&](auto name) { return is_within(lowercase(host), name); });
}

Diagnosis check_name(const Identity& identity) {
    if (identity.name == Identity().name) {
        return {
            "name", Diagnosis::State::warning,
            fmt::format("{}: sites cannot tell you from others who run amble", identity.user_agent),
            "give your bot a name of its own with `amble init`"};
    }
    return {"name", Diagnosis::State::ok, identity.user_agent};
}

Diagnosis check_contact(const Identity& identity) {
    const std::string remedy = "give an address that you read with `amble init`";
    if (identity.contact.empty()) {
        return {"contact", Diagnosis::State::warning,
                "none: owners cannot reach you, and a broad crawl will not start", remedy};
    }
    if (is_placeholder(split_once(identity.contact, '@').second)) {
        return {"contact", Diagnosis::State::warning,
                identity.contact + " is an example, which gets no mail", remedy};
    }
    return {"contact", Diagnosis::State::ok, identity.contact};
}

Diagnosis check_page(const Identity& identity) {
    const std::string remedy =
        "publish what `amble about JOB` writes, and name it with `amble init`";
    const auto page = Url::parse(identity.info_url);
    if (!page) {
        return {"page", Diagnosis::State::warning,
                "none: someone who finds you in a log has nothing to read", remedy};
    }
    if (is_placeholder(page->host())) {
        return {"page", Diagnosis::State::warning,
                identity.info_url + " is an example, which nobody can open", remedy};
    }
    return {"page", Diagnosis::State::ok, identity.info_url};
}

Diagnosis check_key(const BotAuth& signer, const Path& key_file) {
    using std::filesystem::perms;
    std::error_code unknown;
    const perms mode = std::filesystem::status(key_file, unknown).permissions();
    if (!unknown && (mode & (perms::group_read | perms::others_read)) != perms::none) {
        return {"key", Diagnosis::State::warning, "others can read " + key_file.string(),
                "chmod 600 " + for_shell(key_file.string())};
    }
    if (signer.agent.empty()) {
        return {"key", Diagnosis::State::warning, "sites have no way to find the public key",
                "give an https --info-url, whose host then serves the key directory"};
    }
    return {"key", Diagnosis::State::ok,
            fmt::format("{}, to be published at {}{}", signer.key.id(), signer.agent,
                        key_directory_path)};
}

}  // namespace

Diagnosis failure_of(std::string_view check, const Error& error) {
    return {check, Diagnosis::State::failure, error.cause, error.remedy};
}

std::vector<Diagnosis> check_identity(const Identity& identity, const Path& key_file) {
    std::vector<Diagnosis> all{check_name(identity), check_contact(identity), check_page(identity)};
    if (identity.signer) {
        all.push_back(check_key(*identity.signer, key_file));
    }
    return all;
}

Diagnosis check_exclusions() {
    const Result<ExclusionList> list = load_exclusions();
    if (!list) {
        return failure_of("exclusions", list.error());
    }
    return {"exclusions", Diagnosis::State::ok,
            list->empty() ? "none" : counted(list->entries().size(), "site")};
}

}  // namespace amble::setup
