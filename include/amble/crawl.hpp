// A polite crawl that calls a function for each page. It uses the engine of `amble crawl`.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#pragma GCC visibility push(default)
namespace amble {
inline namespace v1 {

/// Each member works like the `amble crawl` flag of the same name. Only `start` is required.
struct CrawlOptions {
    /// URLs, or bare names such as "example.com". The crawl keeps to their hosts.
    std::vector<std::string> start{};

    /// The bot's name in robots.txt and in User-Agent: one word. "Amble" if empty.
    std::string name{};
    /// Your email address, for the From header, so that a site's owner can reach you.
    std::string contact{};
    /// A page about your bot, for the User-Agent header.
    std::string info_url{};

    /// The minimum gap from a response's end to the site's next request: 1 s unless set. A longer
    /// Crawl-delay or Retry-After always wins.
    std::optional<std::chrono::milliseconds> delay{};
    /// Counts the pages of earlier runs in `dir` too.
    std::optional<std::uint64_t> max_pages{};
    /// A start URL has depth 0.
    std::optional<int> max_depth{};
    std::optional<std::chrono::milliseconds> max_time{};

    /// The workspace, which holds the WARC files. A second crawl in it resumes the first, and the
    /// `amble` program can read and steer it. If empty, a temporary folder is used and removed.
    std::filesystem::path dir{};

    /// Any other flag, without its dashes: {"scope", "domain"}, {"exclude-url", "/print/"},
    /// {"assets", "true"}. Repeat a name to give a list. Unlike the program, the library takes only
    /// pages unless it is given {"pages-only", "false"}.
    std::vector<std::pair<std::string, std::string>> settings{};

    /// Receives each warning that the program would print, as one line that is safe to print.
    std::function<void(std::string_view)> on_warning{};
    /// Set it, from the callback, another thread or a signal handler, to end the crawl with its
    /// work saved. Pages that were under way may still reach the callback.
    const std::atomic<bool>* stop = nullptr;
};

/// The final response for one URL. Errors and each hop of a redirect count as pages too.
struct Page {
    std::string url;
    /// 0 if there was no answer.
    int status = 0;
    /// What went wrong beyond the status, such as a timeout or a bot check. Empty if nothing did.
    std::string error;
    /// The header's value, which may name the body's charset.
    std::string content_type;
    /// As served, with its Content-Encoding undone. Empty for a file that the crawl does not take,
    /// since that download is dropped after its headers.
    std::string body;
    /// Whether `body` is incomplete, as when it reached the size cap.
    bool truncated = false;
    /// In UTF-8.
    std::string title;
    /// An HTML page's links, as absolute URLs, whether or not the crawl follows them.
    std::vector<std::string> links;
    /// Empty unless it is a redirect.
    std::string redirect_to;
    /// The number of links from a start URL to this page.
    int depth = 0;
};

struct CrawlResult {
    enum class Ending {
        finished,  ///< Nothing is left that may be fetched in this run.
        at_limit,  ///< Of pages, depth, time or disk.
        stopped,   ///< By `CrawlOptions::stop`, or by `amble stop`.
    };

    Ending ending = Ending::finished;
    /// These two count the whole crawl, with earlier runs in the same `dir`.
    std::uint64_t pages = 0;
    std::uint64_t queued = 0;
    /// Of this run, with robots.txt and retries.
    std::uint64_t requests = 0;
};

/// The crawl failed, as when no start URL could be read, the disk is full, or `dir` is in use.
class CrawlError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Crawls until nothing is left, a limit is reached, or it is stopped. It obeys robots.txt, backs
/// off when asked to, and stays off the hosts of `amble exclude`; no option turns these off.
///
/// Both callbacks run on the calling thread, and the crawl waits for them, so hand slow work to
/// another thread. An exception from them ends the crawl and propagates; the next run in the same
/// `dir` then delivers that page again, and perhaps the few before it.
///
/// Throws `std::invalid_argument` for a bad option, before anything is sent, or `CrawlError`.
CrawlResult crawl(const CrawlOptions& options, const std::function<void(const Page&)>& on_page);

}  // namespace v1
}  // namespace amble
#pragma GCC visibility pop
