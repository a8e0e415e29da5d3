#include "jobs/watch/page_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/decompress.hpp"
#include "base/text.hpp"
#include "engine/warc/gzip_member.hpp"
#include "engine/warc/reader.hpp"
#include "formats/html/error_page.hpp"
#include "formats/html/page.hpp"
#include "formats/html/refresh.hpp"

namespace amble::watch {
namespace {

/// A 304 has the copy read again if it is no larger, as stored, than an empty shell may be.
constexpr Bytes largest_shell = kibibytes(32);
/// A page that only sends its visitors on has no more text than this.
constexpr std::size_t longest_signpost = 400;

/// The page as it was served, and as a browser made it if one did.
struct Versions {
    Body served;
    std::optional<Body> rendered;

    const Body& seen() const { return rendered ? *rendered : served; }
};

Body stored_body(const warc::StoredResponse& stored, const StoredCopy& copy) {
    return {stored.content, stored.head.find("Content-Type").value_or(""), copy.truncated};
}

html::Page scan(const Body& body, const Url& url) {
    return body.is_html() ? html::read_page(body.content, body.content_type, url) : html::Page();
}

std::vector<Url> followed_links(const html::Page& page) {
    const bool follows_none = std::ranges::any_of(page.metas, [](const html::Meta& meta) {
        return meta.name == "robots" && lowercase(meta.content).contains("nofollow");
    });
    std::vector<Url> links;
    std::vector<bool> is_taken(page.targets.size());
    for (const html::Link& link : page.links) {
        if (!follows_none && !link.rel.contains("nofollow") && !is_taken[link.target]) {
            is_taken[link.target] = true;
            links.push_back(page.targets[link.target]);
        }
    }
    return links;
}

std::optional<Url> refresh_target_of(const Url& url, const ResponseHead& head,
                                     const html::Page& page) {
    const auto link = std::ranges::find(page.links, html::LinkKind::refresh, &html::Link::kind);
    if (link != page.links.end()) {
        return page.targets[link->target];
    }
    const auto written = html::refresh_target(head.find("Refresh").value_or(""));
    return written ? url.resolve(*written) : std::nullopt;
}

/// A page with something to say is watched itself, even if it would leave after a while.
std::optional<Url> destination_of(const Url& url, const Body& body, std::optional<Url> target) {
    if (!target || key_of(target->href()) == key_of(url.href()) || body.is_empty_shell() ||
        own_size(text_of(body, {})) > longest_signpost) {
        return std::nullopt;
    }
    return std::move(*target).without_credentials();
}

/// A script or some data that did not come leaves a hole in the page, which is no edit.
std::optional<StandIn> hole_in(const render::Rendering& rendering) {
    const auto failed = std::ranges::find_if(rendering.requests, [](const auto& request) {
        return (request.type == render::ResourceType::data ||
                request.type == render::ResourceType::script) &&
               (request.fate == render::RequestOutcome::failed || request.status >= 500 ||
                request.status == 429);
    });
    if (failed == rendering.requests.end()) {
        return std::nullopt;
    }
    return StandIn{ProblemKind::failing,
                   fmt::format("it needs {}, which failed", failed->url.href()),
                   hash64(failed->url.path())};
}

class ReplyReading {
public:
    ReplyReading(const PageReader& reader, const Url& url)
        : reader_(reader), page_(reader.page), url_(url) {}

    Reading of_new_body(const Reply& reply, const render::Rendering* rendering) && {
        Versions now{{reply.content(), reply.content_type(), reply.is_truncated()}};
        if (rendering) {
            now.rendered = Body::rendered(rendering->html, rendering->truncated);
        }
        const html::Page scanned = scan(now.seen(), url_);
        reading_.title = scanned.title;
        if (!holds_the_page(reply)) {
            return std::move(reading_);
        }
        const bool leaves = rendering != nullptr && rendering->navigation;
        reading_.leads_to =
            destination_of(url_, now.seen(),
                           leaves ? rendering->navigation->target
                                  : refresh_target_of(url_, reply.http.head, scanned));
        if (reading_.leads_to) {
            return std::move(reading_);
        }
        take_links(scanned, !page_.copy && page_.state != PageState::in_baseline);
        compare_with_copy(now, reply.payload_digest);
        find_shortcoming(now.seen());
        if (rendering) {
            warc::append_gzip_member(reading_.rendering, {rendering->html});
            Comparison& comparison = reading_.comparison;
            if (page_.copy && comparison.differs && !comparison.stand_in) {
                comparison.stand_in = hole_in(*rendering);
            }
        }
        return std::move(reading_);
    }

    /// For a 304. The copy may have been stored under other settings, or by an older version.
    Reading of_the_copy() && {
        const StoredCopy& copy = page_.copy.value();
        const bool is_needed = reader_.wants_links || reader_.origin == Origin::named ||
                               !reader_.filter.elements.only.empty() ||
                               copy.place.size <= largest_shell;
        if (const auto stored = is_needed ? load_copy() : std::nullopt) {
            const Body body = stored_body(*stored, copy);
            const html::Page scanned = scan(body, url_);
            reading_.leads_to =
                destination_of(url_, body, refresh_target_of(url_, stored->head, scanned));
            take_links(scanned, false);
            find_shortcoming(body);
        } else {
            find_shortcoming({.truncated = copy.truncated});
        }
        return std::move(reading_);
    }

private:
    std::optional<warc::StoredResponse> load_copy() {
        const ArchivePlace& place = page_.copy.value().place;
        auto stored = warc::read_response(reader_.archive, place.offset, place.size);
        if (!stored) {
            reading_.lost_copy = stored.error().cause;
            return std::nullopt;
        }
        return std::move(*stored);
    }

    void take_links(const html::Page& scanned, bool are_new) {
        for (Url& link : reader_.wants_links ? followed_links(scanned) : std::vector<Url>()) {
            reading_.links.push_back({std::move(link), are_new});
        }
    }

    void compare_with_copy(const Versions& now, std::string_view digest) {
        if (!page_.copy) {
            // A baseline needs no text yet, and building the tree is most of a page's cost.
            if (page_.state != PageState::in_baseline) {
                reading_.comparison = compare_with_nothing(now.seen(), reader_.filter);
            }
        } else if (now.rendered && !page_.rendering.empty()) {
            compare_bodies(Body::rendered(unpack_rendering(page_.rendering)), *now.rendered);
        } else if (const auto stored =
                       page_.copy->payload_digest != digest ? load_copy() : std::nullopt) {
            // As they were served, so that turning the browser on or off is no change.
            compare_bodies(stored_body(*stored, *page_.copy), now.served);
        }
    }

    void compare_bodies(const Body& before, const Body& after) {
        reading_.comparison = compare(before, after, url_, reader_.filter);
        if (reading_.links.empty() || reading_.comparison.was_an_error) {
            return;
        }
        StringSet known;
        for (const Url& link : scan(before, url_).targets) {
            known.insert(link.href());
        }
        for (FoundLink& link : reading_.links) {
            link.is_new = !known.contains(link.url.href());
        }
    }

    void find_shortcoming(const Body& body) {
        if (body.truncated) {
            reading_.shortcoming = {ProblemKind::cut,
                                    "only the start is compared; raise --max-body"};
        } else if (body.content.empty() || !body.is_html()) {
            return;
        } else if (body.is_empty_shell()) {
            reading_.shortcoming = {ProblemKind::empty_shell, "watch it with --render"};
        } else if (!reader_.filter.elements.only.empty() &&
                   text_of(body, reader_.filter).is_unmatched) {
            reading_.shortcoming = {ProblemKind::unmatched, ""};
        } else if (reader_.origin == Origin::named) {
            const PageText text = text_of(body, {});
            if (reads_like_an_error(text) && own_size(text) < html::short_page.count) {
                reading_.shortcoming = {ProblemKind::stand_in, StandIn::that_reads(text).detail};
            }
        }
    }

    const PageReader& reader_;
    const WatchedPage& page_;
    const Url& url_;
    Reading reading_;
};

}  // namespace

bool holds_the_page(const Reply& reply) {
    return reply.is_success() && reply.status() != 202 && reply.status() != 206 &&
           reply.error().empty() && (reply.http.cut == Cut::none || reply.http.cut == Cut::length);
}

std::string unpack_rendering(std::string_view gzipped) {
    return decompress(Codec::gzip, gzipped, Bytes::unlimited()).data;
}

Reading PageReader::read(const Url& url, const Reply& reply,
                         const render::Rendering* rendering) const {
    if (reply.kind() == ReplyKind::not_modified) {
        return ReplyReading(*this, url).of_the_copy();
    }
    return reply.status() ? ReplyReading(*this, url).of_new_body(reply, rendering) : Reading();
}

}  // namespace amble::watch
