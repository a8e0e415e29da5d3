#pragma once

#include <string>

#include "engine/page/download.hpp"
#include "engine/render/rendering.hpp"
#include "jobs/audit/backlog.hpp"
#include "jobs/audit/checks/examine.hpp"

namespace amble::audit {

/// For `Fetched::bot_check`.
constexpr std::string_view bot_check_sign = "a challenge page";

/// What an audit makes of one response.
struct Reading {
    AuditItem item;
    /// It has its body only while `examine` runs.
    Fetched fetched;
    std::optional<ArchivePlace> place;
    bool was_not_modified = false;
    /// Set if the next audit can ask whether it has changed.
    std::optional<PageCopy> copy;
    /// A PNG file, or empty.
    std::string screenshot;
    /// As it is stored: without the marks that the checks are given.
    std::string rendered_html;

    // Set by `examine`.
    Examined examined;
    /// Empty if there are none.
    std::string packed_links;
    /// For the table `link_details`.
    std::string link_details;
    std::string gzipped_rendering;

    static Reading of(AuditItem item, const Url& url, const Download& download);

    void take(render::Rendering rendering);
    /// It touches nothing else, so any thread may call it.
    void examine(std::string_view body, const SiteScope& scope, const Settings& checks);
    /// Where a 3xx points, or null.
    const Url* redirect() const;
};

}  // namespace amble::audit
