// The robots.txt matcher (RFC 9309) that amble's own crawls obey. It fetches nothing.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)
namespace amble {
inline namespace v1 {

/// The rules of one robots.txt for one bot. Cheap to copy, and safe to use from any thread.
class RobotsTxt {
public:
    struct Verdict {
        bool allowed = true;
        /// The deciding line, counted from 1, and its text. 0 and empty if no rule applies.
        int line = 0;
        std::string rule;
    };

    /// `text` is the file as served: any bytes will do, and the first 500 KiB count.
    /// `name` is the bot's token, such as "NoteBot". Throws `std::invalid_argument` for a name
    /// that no robots.txt could hold, such as "NoteBot/1.0".
    RobotsTxt(std::string_view text, std::string_view name);

    /// `url` is an absolute http or https URL, or a path that starts with "/". Its host is ignored.
    /// Both throw `std::invalid_argument` for anything else.
    [[nodiscard]] bool allows(std::string_view url) const;
    [[nodiscard]] Verdict check(std::string_view url) const;

    /// The gap between requests that the file asks of this bot, if any.
    [[nodiscard]] std::optional<std::chrono::milliseconds> crawl_delay() const;
    /// The values of its Sitemap lines, as written.
    [[nodiscard]] std::vector<std::string> sitemaps() const;

    // No moves, so that no object is ever left empty.
    RobotsTxt(const RobotsTxt&) = default;
    RobotsTxt& operator=(const RobotsTxt&) = default;
    ~RobotsTxt() = default;

private:
    struct Parsed;

    std::shared_ptr<const Parsed> parsed_;
};

}  // namespace v1
}  // namespace amble
#pragma GCC visibility pop
