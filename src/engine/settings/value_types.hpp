#pragma once

#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "base/schedule/window.hpp"
#include "engine/net/bot_auth.hpp"
#include "engine/net/http.hpp"

// The types that only a few options have. parsers.hpp has the general ones.
namespace amble {

/// Only a crawl offers the first two.
enum class Scope { page, path, host, domain, any };

Result<std::string> parse_token(std::string_view text);
Result<std::string> parse_contact(std::string_view text);
Result<std::string> parse_info_url(std::string_view text);
Result<SigningKey> parse_key_file(std::string_view path);
Result<SignatureForm> parse_signature_form(std::string_view text);
Result<Header> parse_users_header(std::string_view line);
Result<Header> parse_basic_auth(std::string_view credentials);
Result<std::string> parse_proxy(std::string_view text);
Result<std::string> parse_ca_file(std::string_view path);
Result<Scope> parse_scope(std::string_view text);
/// "5MB", "5MB/s", or in bits: "40Mbit", "40Mbps".
Result<Bytes> parse_bandwidth(std::string_view text);
Result<std::string> parse_dns_server(std::string_view text);
Result<Window> parse_window(std::string_view text);
/// A date, a time, or a duration ago.
Result<Time> parse_past_time(std::string_view text);

}  // namespace amble
