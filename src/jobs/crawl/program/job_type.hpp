#pragma once

#include "jobs/crawl/crawl_settings.hpp"
#include "jobs/crawl/summary.hpp"
#include "jobs/job_type.hpp"

namespace amble::crawl {

const JobType& job_type();

// The first and last steps of `amble crawl`, which a cluster's worker takes too.

struct PreparedCrawl {
    CrawlSettings settings;
    const JobSetup& setup;
};

PreparedCrawl prepare(JobHost& host);
/// Prints the summary. Throws `Failure` if the crawl could not be done.
Exit conclude(const Summary& summary, const JobSetup& setup);

}  // namespace amble::crawl
