#pragma once

#include <string>

#include "engine/loop/run_context.hpp"
#include "engine/page/reply_cache.hpp"
#include "jobs/audit/checks/model.hpp"

// What an audit learns beside its pages and files: robots.txt, TLS, and rights to mine the site.
namespace amble::audit {

/// Of each origin on which the audit met one of the site's URLs. `replacement` is the text of
/// `--robots-file`, if that holds for the start host.
void add_robots_files(RunContext& run, const Scheduler& scheduler, const StringSet& origins,
                      const std::optional<std::string>& replacement, Model& model);

/// Marks the URLs that robots.txt disallows, also those that were never requested.
void mark_disallowed_urls(const Scheduler& scheduler, Model& model);

void add_handshakes(const ReplyCache& cache, Model& model);

/// Whether the robots.txt of `home` says anything about the use of the site by AI.
bool robots_has_usage_signal(Archives& archives, const Scheduler& scheduler, const Url& home);
/// Requests /.well-known/tdmrep.json. `model` must outlive the run.
void read_tdmrep(ReplyCache& cache, const Url& home, Model& model);

}  // namespace amble::audit
