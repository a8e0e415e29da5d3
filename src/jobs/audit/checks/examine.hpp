#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/net/response_head.hpp"
#include "formats/url/url.hpp"
#include "jobs/audit/checks/config.hpp"
#include "jobs/audit/checks/facts.hpp"

// Turns one response into what the model keeps of it.
namespace amble::audit {

/// Which hosts are the site's own, in the form of `Url::host()`.
struct SiteScope {
    std::vector<std::string> hosts;
    /// Their files count as the site's. Their pages do not.
    std::vector<std::string> asset_hosts;
    /// A wider scope: every host of these registrable domains, or every host at all.
    std::vector<std::string> domains;
    bool is_everywhere = false;

    bool has_page_host(std::string_view host) const;
    bool has_asset_host(std::string_view host) const;
};

/// localhost, a name below it, 127.0.0.0/8, 0.0.0.0 or [::1].
bool is_loopback_host(std::string_view host);

// Attributes that the browser adds to `Rendered::html`, to tell what markup alone cannot.
/// On an element that its computed style hides, unless its parent is hidden too.
constexpr std::string_view hidden_mark = "data-amble-hidden";
/// On an element that is visible although its parent is hidden.
constexpr std::string_view shown_mark = "data-amble-shown";
/// On an element that is in another tree than its parent. Its value numbers the shadow root, from
/// 1, or is 0 for the document.
constexpr std::string_view scope_mark = "data-amble-scope";

/// What a browser made of a page.
struct Rendered {
    struct Load {
        Url url;
        ReferenceKind kind = ReferenceKind::data;
    };

    /// The DOM, serialised as UTF-8. Empty if rendering failed; the raw HTML is then judged.
    std::string html;
    /// What relative links in `html` start from, if a script changed that.
    std::optional<Url> location;
    /// Where a script tried to send the browser during the load.
    std::optional<Url> navigated_to;
    /// Uncaught exceptions and console errors, without those that a blocked request caused.
    std::vector<std::string> errors;
    /// What the page asked for and amble did not block as a visit counter. Those that robots.txt
    /// forbade belong here too.
    std::vector<Load> loads;
    /// In CSS pixels, at a phone's width. They may be left 0 if the content fits.
    int phone_width = 0;
    int content_width = 0;
    std::string widest_element;
};

/// One request's last try. Each hop of a redirect is one of these.
struct Fetched {
    Url url;
    Purpose purpose = Purpose::page;
    /// Has no status if there was no answer. After a 304, pass the stored 200 and its body.
    ResponseHead head;
    /// With its Content-Encoding undone. Empty after HEAD.
    std::string body;
    /// The body as sent.
    Bytes wire_size;
    bool head_only = false;
    bool truncated = false;
    std::optional<FetchError> error;
    /// What gave the bot check away, if this is one.
    std::string bot_check;
    /// From sending the request, so without any wait for its turn.
    std::optional<Duration> first_byte;
    Time fetched_at;
    /// The request had If-None-Match or If-Modified-Since, and the answer was not 304.
    bool validator_ignored = false;
    std::optional<Rendered> rendered;
};

/// Whether `fetched` will be read as a page, and so is worth rendering.
bool is_page(const Fetched& fetched);

struct FoundReference {
    /// An index into `Examined::targets`.
    std::uint32_t target = 0;
    ReferenceKind kind = ReferenceKind::link;
    ReferenceTraits traits;
    std::string text;
    /// In lower case.
    std::string rel;
    /// As written, without its "#".
    std::string fragment;
};

/// What sets a finding apart from the others of its check.
struct FaultTraits {
    /// In place of the check's default. A severity that the user chose prevails over both.
    std::optional<Severity> severity;
    /// Its cause is the whole site's, so it is one finding however many URLs have it.
    bool is_site_wide = false;
};

/// A fault that shows in one response alone.
struct FoundFault {
    CheckId check;
    std::string detail;
    std::string cause;
    FaultTraits traits;
    /// For "a11y-RULE" and "custom-NAME": the id of the check that is made of it.
    std::string made_id;
};

/// A value that stands alone, to be moved into `Model::add`.
struct Examined {
    static constexpr std::size_t most_references = 50'000;

    /// Normalised.
    Url url;
    Answer answer;
    /// Each once, as the redirect or else the first reference spells it, without credentials.
    std::vector<Url> targets;
    /// By kind and then in document order, without exact repeats. Those of the raw and the rendered
    /// page together.
    std::vector<FoundReference> references;
    std::vector<FoundFault> faults;
    /// It reached a limit on references, so some may be left out.
    bool has_unread_references = false;
};

/// Takes time linear in the body, and touches nothing shared, so any thread may call it.
Examined examine(const Fetched& fetched, const SiteScope& scope, const Settings& settings);

struct Wanted {
    Url url;
    /// `probe` only for where a probe redirects to.
    Purpose purpose = Purpose::page;
    ReferenceKind kind = ReferenceKind::link;
};

/// What the checks would like requested next, each URL once. It leaves out what scripts asked for,
/// and loopback addresses on a public page. Whether `outside` is requested is the job's choice.
std::vector<Wanted> wanted_by(const Examined& examined, const SiteScope& scope);

/// The home page under the other scheme and the www twin, for the job to probe. None for a
/// loopback host or an IP address, and only the twin for a port that is not the default.
std::vector<Url> home_variants(const Url& start);

/// A URL beside `home` that no site has, to learn how this one answers for a missing page.
Url made_up_url(const Url& home);

}  // namespace amble::audit
