#pragma once

#include <string>

#include "base/bytes.hpp"
#include "jobs/watch/digest/digest.hpp"

// A digest in each medium. All but the JSON show an edit that many pages share once, and cut long
// lists short with "and N more".
namespace amble {

enum class TerminalColor { off, on };

std::string digest_for_terminal(const Digest& digest, TerminalColor color);

std::string digest_as_mail_text(const Digest& digest);
std::string digest_as_mail_html(const Digest& digest);

/// One object on one line, with no line end: a `schema` number, every change and every problem.
std::string digest_as_json(const Digest& digest);

/// The bodies for these services' webhooks, within their size limits. None can ping anyone.
std::string digest_for_slack(const Digest& digest);
std::string digest_for_discord(const Digest& digest);
/// Plain text, to go under `headline` as its title.
std::string digest_for_ntfy(const Digest& digest);

/// The digest without its headline, in about `most` bytes, for mail and feed readers. They drop
/// style sheets, and some drop all styles, so it must read well unstyled.
std::string digest_as_html_fragment(const Digest& digest, Bytes most);

}  // namespace amble
