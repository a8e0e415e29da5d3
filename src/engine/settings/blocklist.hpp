#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/hash.hpp"
#include "engine/net/ip_address.hpp"
#include "formats/url/url.hpp"

namespace amble {

/// What a job must not ask: hosts with their subdomains, parts of sites, and ranges of addresses.
class Blocklist {
public:
    /// Adds a file's entries: one a line, in a column of a sheet, or in the format of a hosts file
    /// or an ad blocker. A line that it cannot read is an error, since passing over it would send
    /// the very requests that the user forbade. `name` is for messages.
    Result<> add_file(std::string_view bytes, std::string_view name);

    bool covers(const Url& url) const;
    bool covers(const IpAddress& address) const;

private:
    bool add_line(std::string_view line);
    bool add_entry(std::string_view entry);

    StringSet hosts_;
    /// The starts of the paths that are blocked on a host.
    StringMap<std::vector<std::string>> parts_;
    StringSet addresses_;
    std::vector<Network> networks_;
};

}  // namespace amble
