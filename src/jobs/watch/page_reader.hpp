#pragma once

#include "engine/loop/reply.hpp"
#include "engine/render/rendering.hpp"
#include "jobs/watch/compare/comparison.hpp"
#include "jobs/watch/own_lists.hpp"
#include "jobs/watch/watched_rows.hpp"

namespace amble::watch {

/// A whole answer, or one that was cut at our own cap.
bool holds_the_page(const Reply& reply);

std::string unpack_rendering(std::string_view gzipped);

struct FoundLink {
    Url url;
    /// The page did not have it before, or is itself new.
    bool is_new = false;
};

/// What a reply holds.
struct Reading {
    std::string title;
    Comparison comparison;
    /// Why it is not all that a visitor would see.
    std::optional<Trouble> shortcoming;
    /// Why the last copy could not be read to compare it, or empty.
    std::string lost_copy;
    /// Set if the page only sends its visitors on, by a refresh or a script.
    std::optional<Url> leads_to;
    /// As in `WatchedPage`.
    std::string rendering;
    std::vector<FoundLink> links;
};

/// Holds a reply against the page's last copy. This is the slow part, for any thread.
struct PageReader {
    const WatchedPage& page;
    /// Where its copy is.
    const Path& archive;
    const PageFilter& filter;
    Origin origin = Origin::sitemap;
    bool wants_links = false;

    /// `rendering` may be null.
    Reading read(const Url& url, const Reply& reply, const render::Rendering* rendering) const;
};

}  // namespace amble::watch
