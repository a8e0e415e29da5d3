// The README, followed word for word. tests/install/run does its lines that build and install.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>

#include "base/text.hpp"
#include "support/amble.hpp"
#include "support/files.hpp"

namespace amble::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;

Path source_folder() {
    return test::in_checkout(".");
}

/// The lines of the README's `sh` blocks that call amble.
std::vector<std::string> readme_commands() {
    const std::string readme = or_throw(read_file(source_folder() / "README.md"));
    std::vector<std::string> lines;
    bool is_in_block = false;
    for (const std::string_view line : split(readme, "\n")) {
        is_in_block = line.starts_with("```") ? line == "```sh" : is_in_block;
        if (is_in_block && line.starts_with("amble ")) {
            lines.emplace_back(line);
        }
    }
    return lines;
}

/// In this test's own network, example.com is a folder that Python serves.
class Readme : public testing::Test {
protected:
    Readme() {
        site.write("index.html", "<title>Home</title><h1>Home</h1><a href=a.html>Otters</a>");
        site.write("a.html", "<title>Otters</title><h1>Otters</h1>");
        site.write("sitemap.xml",
                   "<urlset><url><loc>http://example.com/a.html</loc></url></urlset>");
        amble.write(amble.config_folder() / "config.toml",
                    "resolve = ['example.com=127.0.0.1', '*.example.com=127.0.0.1']\n");
        wait_until([] { return is_listening(80); });
    }

    /// With the answers that a user would give to `amble init`, and Ctrl-C for `amble ui`.
    Finished type(const std::string& line) const {
        const std::string path = for_shell(Amble::binary().parent_path().string());
        if (!line.starts_with("amble ui")) {
            return amble.shell(fmt::format(
                R"(PATH={}:$PATH; printf 'NoteBot\nme@example.org\n\n\n' >keys; exec <keys; {})",
                path, line));
        }
        Process app({"bash", "-c", fmt::format("PATH={}:$PATH; exec {}", path, line)},
                    amble.folder());
        wait_until([&] { return !app.out().empty(); });
        app.signal(SIGINT);
        return app.wait();
    }

    TempDir site;
    Process server{{"python3", "-m", "http.server", "--bind", "127.0.0.1", "80"}, site.path()};
    Amble amble;
};

TEST_F(Readme, ItsCommandsWork) {
    for (const std::string& line : readme_commands()) {
        const Finished done = type(line);
        ASSERT_EQ(done.status, 0) << line << "\n" << done.err;
    }
    const auto exported = [&](const std::string& table, const std::string& job) {
        return amble.call({"export", table, "--dir", fmt::format("example.com.{}.amble", job)}).out;
    };
    EXPECT_THAT(exported("pages", "crawl"), HasSubstr("Otters"));
    EXPECT_THAT(exported("pages", "watch"), HasSubstr("http://example.com/a.html"));
    EXPECT_THAT(exported("findings", "audit"), HasSubstr("http://example.com/a.html"));
    EXPECT_THAT(amble.call({"about", "crawl"}).out, HasSubstr("NoteBot"));
}

TEST(Manual, EveryLinkToAFileLeadsToOne) {
    std::vector<Path> pages{source_folder() / "README.md", source_folder() / "CONTRIBUTING.md",
                            source_folder() / "examples/README.md"};
    for (const auto& entry : std::filesystem::directory_iterator(source_folder() / "docs")) {
        if (entry.path().extension() == ".md") {
            pages.push_back(entry.path());
        }
    }
    std::vector<std::string> broken;
    for (const Path& page : pages) {
        const std::string text = or_throw(read_file(page));
        for (auto at = text.find("]("); at != std::string::npos; at = text.find("](", at + 1)) {
            const std::string link = text.substr(at + 2, text.find_first_of(")#", at) - at - 2);
            if (!link.contains(':') && !exists(page.parent_path() / link)) {
                broken.push_back(fmt::format("{}: {}", page.filename().string(), link));
            }
        }
    }
    EXPECT_THAT(broken, IsEmpty());
}

}  // namespace
}  // namespace amble::test
