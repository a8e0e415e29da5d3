#include <curl/curl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/statfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "base/quantity.hpp"
#include "base/schedule/zone.hpp"
#include "base/text.hpp"
#include "engine/render/find_browser.hpp"
#include "engine/render/renderer.hpp"
#include "tools/setup/doctor.hpp"

namespace amble::setup {
namespace {

using State = Diagnosis::State;

/// What a broad crawl needs to keep a fast line busy.
constexpr std::uint64_t enough_open_files = 4096;
/// For Chromium, or for a million sites.
constexpr Bytes enough_memory = megabytes(1000);
constexpr Bytes enough_disk = megabytes(1000);
constexpr Bytes least_disk = megabytes(50);
constexpr Duration browser_patience = 90s;

Result<> try_rendering(const Path& browser) {
    EventLoop loop;
    render::Renderer renderer(
        loop, {.browser = browser, .user_agent = "Amble", .timeout = 60s},
        [](const render::BrowserRequest&, const auto& reply) { reply->refuse(); });
    std::optional<Result<render::Rendering>> rendering;
    renderer.render({.url = Url::parse("http://doctor.invalid/").value(),
                     .body = "<body><script>document.body.append(6 * 7)</script>",
                     .charset = "UTF-8"},
                    [&rendering](Result<render::Rendering> done) { rendering = std::move(done); });
    for (const Time deadline = loop.now() + browser_patience;
         !rendering && loop.now() < deadline;) {
        loop.run_once(std::min(deadline, loop.now() + 100ms));
    }
    if (rendering && !*rendering) {
        return std::unexpected(rendering->error());
    }
    if (!rendering || !(*rendering)->html.contains("42")) {
        return cannot_do(
            fmt::format("{} starts, but did not run a page's script", browser.string()),
            "name another with --browser, or audit with --no-render");
    }
    return {};
}

/// The machine's, or a container's limit if that is less.
Bytes usable_memory() {
    const auto machine =
        static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    const auto limit = read_file("/sys/fs/cgroup/memory.max");
    return {std::min(machine, parse_unsigned(trim(limit.value_or(""))).value_or(machine))};
}

/// SQLite's write-ahead log needs memory shared through the file, which these do not give.
bool is_network_disk(const struct statfs& disk) {
    constexpr auto nfs_smb_cifs =
        std::to_array<std::uint32_t>({0x6969, 0x517b, 0xfe534d42, 0xff534d42});
    return std::ranges::count(nfs_smb_cifs, static_cast<std::uint32_t>(disk.f_type)) > 0;
}

}  // namespace

Diagnosis check_browser(std::string_view program) {
    const Result<Path> browser = render::find_browser(program);
    const Result<> rendered = browser ? try_rendering(*browser) : std::unexpected(browser.error());
    if (!rendered) {
        // Only audits need it.
        return {"chromium", State::warning, rendered.error().cause, rendered.error().remedy};
    }
    return {"chromium", State::ok, browser->string() + " renders a page"};
}

Diagnosis check_open_files() {
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    // A job raises its own limit as far as the hard one.
    const std::string detail = fmt::format("up to {} at once", format_count(limit.rlim_max));
    if (limit.rlim_max < enough_open_files) {
        return {"open-files", State::warning, detail + ", which will slow a broad crawl",
                "raise the hard limit (`ulimit -Hn`) to 4096 or more"};
    }
    return {"open-files", State::ok, detail};
}

Diagnosis check_memory() {
    const Bytes memory = usable_memory();
    if (memory < enough_memory) {
        return {"memory", State::warning,
                format_bytes(memory) + " is little for Chromium or a broad crawl",
                "audit with --no-render, and crawl fewer sites at a time"};
    }
    return {"memory", State::ok, format_bytes(memory)};
}

Diagnosis check_disk(const Path& folder) {
    std::error_code error;
    Path place = std::filesystem::absolute(folder, error).lexically_normal();
    while (!exists(place, error) && place.has_relative_path()) {
        place = place.parent_path();
    }
    const std::string elsewhere = "choose another folder with --dir";
    struct statfs disk{};
    if (!is_directory(place, error)) {
        return {"disk", State::failure, place.string() + " is not a folder", elsewhere};
    }
    if (access(place.c_str(), W_OK | X_OK) != 0 || statfs(place.c_str(), &disk) != 0) {
        return failure_of("disk", system_error("write in " + place.string(), errno));
    }
    const Bytes room{disk.f_bavail * static_cast<std::uint64_t>(disk.f_bsize)};
    const std::string detail = fmt::format("{} free in {}", format_bytes(room), place.string());
    if (room < enough_disk) {
        return {"disk", room < least_disk ? State::failure : State::warning, "only " + detail,
                "make room, or " + elsewhere};
    }
    if (is_network_disk(disk)) {
        return {"disk", State::warning, detail + ", a network disk, on which SQLite is not safe",
                elsewhere};
    }
    return {"disk", State::ok, detail};
}

Diagnosis check_certificates(const std::string& ca_file) {
    const char* built_in = curl_version_info(CURLVERSION_NOW)->cainfo;
    const std::string file = ca_file.empty() && built_in ? built_in : ca_file;
    if (!read_file(file).value_or("").contains("CERTIFICATE-----")) {
        return {"certificates", State::warning,
                "there are none to trust, so every https request will fail",
                "install them (`sudo apt install ca-certificates`), or give --ca-file"};
    }
    return {"certificates", State::ok, file};
}

Diagnosis check_time_zones() {
    if (!Zone::named("Europe/Berlin")) {
        return {"time-zones", State::warning, "there are none, so --window and --at know only UTC",
                "install them (`sudo apt install tzdata`)"};
    }
    return {"time-zones", State::ok, "it is " + Zone::local().format(wall_time())};
}

}  // namespace amble::setup
