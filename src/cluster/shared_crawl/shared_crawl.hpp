#pragma once

#include "cluster/worker/worker.hpp"
#include "engine/control/control_channel.hpp"
#include "jobs/crawl/crawl_settings.hpp"
#include "jobs/crawl/summary.hpp"

namespace amble::cluster {

Proposal propose_crawl(const Membership& membership, const Settings& settings,
                       const crawl::CrawlSettings& crawl);

/// Works on the cluster's crawl, lease after lease, until that is done or this process must end.
/// The summary has what this process did, and the totals of the whole crawl.
crawl::Summary share_crawl(Worker& worker, crawl::CrawlSettings settings, Observer& observer,
                           control::ControlChannel* channel, const std::atomic<bool>& interrupt);

}  // namespace amble::cluster
