#pragma once

#include <functional>
#include <string>

#include "jobs/audit/checks/model.hpp"
#include "jobs/audit/downloads.hpp"

// What an audit learns beside its pages and files: robots.txt, TLS, and rights to mine the site.
namespace amble::audit {

/// Of each origin on which the audit met one of the site's URLs. `replacement` is the text of
/// `--robots-file`, if that holds for the start host.
void add_robots_files(Engine& engine, const StringSet& origins,
                      const std::optional<std::string>& replacement, Model& model);

/// The rules tell this of URLs that were never requested too.
void mark_disallowed_urls(const Engine& engine, Model& model);

void add_handshakes(const Downloads& downloads, Model& model);

/// Whether the robots.txt of `home` says anything about the use of the site by AI.
bool robots_has_usage_signal(Engine& engine, const Url& home);
/// Requests /.well-known/tdmrep.json. `model` must outlive the run.
void read_tdmrep(Downloads& downloads, const Url& home, Model& model);

}  // namespace amble::audit
