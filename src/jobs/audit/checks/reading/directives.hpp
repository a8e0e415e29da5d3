#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "jobs/audit/checks/facts.hpp"

// What a response tells robots.
namespace amble::audit {

/// One word of a robots meta tag or an X-Robots-Tag header.
struct Directive {
    /// In lower case, such as "noindex". "none" and "all" are spelt out.
    std::string word;
    /// "robots" for all of them, or one's name.
    std::string audience;
    bool in_header = false;

    /// Such as "the X-Robots-Tag header".
    std::string source() const;
};

/// Keeps the directives that address every robot, Googlebot, or `token`. Unlike a crawler, an audit
/// needs each word with its source, and the permissions as well as the bans.
class Directives {
public:
    void add_header(std::string_view value, std::string_view token);
    /// `name` is in lower case.
    void add_meta(std::string_view name, std::string_view content, std::string_view token);
    void add_all(const Directives& others);

    /// Null if there is none.
    const Directive* find(std::string_view word) const;
    bool has(std::string_view word) const { return find(word) != nullptr; }
    const std::vector<Directive>& all() const { return all_; }

private:
    void add_list(std::string_view list, Directive context, std::string_view token);
    void add(const Directive& directive);

    std::vector<Directive> all_;
};

/// Reads a Content-Usage or Content-Signal value such as "search=yes, ai-train=no", or a TDMRep
/// reservation, "1" or "0".
void read_usage(UsageSignal::Source source, std::string_view value, std::vector<UsageSignal>& out);

}  // namespace amble::audit
