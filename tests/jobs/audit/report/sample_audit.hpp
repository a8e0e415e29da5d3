#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "jobs/audit/report/report.hpp"

namespace amble::test {

/// An audit of made-up responses from https://shop.example, judged by the real checks.
class SampleAudit {
public:
    struct Page {
        std::string path;
        std::string html;
        int status = 200;
        std::string location;
        /// The page after its scripts ran, if it was rendered.
        std::string rendered;
        Duration first_byte = std::chrono::milliseconds(120);
    };

    /// Only the checks named in `checks` run, or all if it is empty.
    explicit SampleAudit(const std::vector<std::string>& checks = {},
                         std::vector<std::string> extractions = {});

    void add(const Page& page);
    audit::Model& model() { return model_; }
    /// Runs the checks. The answer points into this object.
    audit::ReportInput judge();

private:
    audit::Settings settings_;
    audit::Model model_;
    audit::Results results_;
    std::unique_ptr<audit::Issues> issues_;
    std::map<std::uint32_t, audit::PageSources> sources_;
};

std::string page_html(std::string_view title, std::string_view body, std::string_view head = {});

/// Eight URLs. Every page's footer links to /terms, which is gone, /boots has no title, /sale
/// redirects to /shoes/, and a script fills /shoes/red.
SampleAudit small_shop();

/// A home page, `count` items in sections of 100, and that same broken footer.
SampleAudit large_shop(int count);

}  // namespace amble::test
