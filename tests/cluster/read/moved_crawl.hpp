#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/amble.hpp"
#include "support/postgres/postgres.hpp"
#include "support/site.hpp"

namespace amble::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// A crawl of a small site that has something of everything, and a database to move it to.
class MovedCrawl : public testing::Test {
protected:
    Arguments crawl_with(const Arguments& flags) const {
        Arguments all{"crawl", site.url("/")};
        all.insert(all.end(), flags.begin(), flags.end());
        if (std::ranges::count(flags, "--delay") == 0) {
            all.insert(all.end(), {"--delay", "10ms"});
        }
        return all;
    }
    void crawl(const Arguments& flags = {}) const { amble.expect(0, crawl_with(flags)); }
    Finished move(int status = 0) const {
        return amble.expect(status, {"migrate", "--to", postgres.url()});
    }

    /// From a folder with no workspace.
    Finished on_cluster(Arguments arguments) const {
        arguments.insert(arguments.end(), {"--cluster", postgres.url()});
        return elsewhere.call(std::move(arguments));
    }
    Rows shared_rows(const std::string& table) const {
        const Finished done = on_cluster({"export", table});
        EXPECT_EQ(done.status, 0) << done.err;
        return parse_json_lines(done.out);
    }

    Postgres postgres;
    Site site{{{"/robots.txt", plain("User-agent: *\nDisallow: /docs/\nAllow: /docs/open")},
               {"/", page({"/list", "/docs/secret", "/old", "/gone", "/lost", "/paper.pdf",
                           "http://other.test/x"},
                          "</head><a rel=nofollow href=/shy>shy</a>")},
               {"/list", page({"/docs/open", "/gone", "/deep"})},
               {"/deep", page({"/deeper"})},
               {"/deeper", page()},
               {"/docs/open", page()},
               {"/old", redirect("/new")},
               {"/lost", redirect("/gone?utm_source=x")},
               {"/new", page({"/gone"})}}};
    Amble amble;
    Amble elsewhere;
};

}  // namespace amble::test
