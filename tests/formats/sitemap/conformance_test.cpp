#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "formats/sitemap/reader.hpp"
#include "support/files.hpp"

namespace amble::sitemap {
namespace {

TEST(CrawlerCommonsSamples, HaveTheirKindsAndCounts) {
    const auto folder = test::corpus("sitemaps");
    if (!folder) {
        GTEST_SKIP() << "no corpus";
    }
    auto samples = nlohmann::json::parse(read_file(*folder / "expected.json").value());
    // Its fourth item has only a guid that is marked as no permalink.
    samples["crawler-commons/rss/feed.rss"]["urls"] = 3;
    for (const auto& [name, wanted] : samples.items()) {
        SCOPED_TRACE(name);
        const Summary summary = read(read_file(*folder / name).value(), {}, [](Entry&& entry) {
            EXPECT_EQ(entry.time.has_value(), !entry.date.empty()) << entry.date;
        });
        EXPECT_EQ(name_of(summary.kind), wanted["kind"].get<std::string>());
        EXPECT_EQ(summary.entries, wanted["urls"].get<std::uint64_t>());
        EXPECT_FALSE(summary.error.has_value()) << summary.error->cause;
    }
    EXPECT_GE(samples.size(), 19);
}

}  // namespace
}  // namespace amble::sitemap
