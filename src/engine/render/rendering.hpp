#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/render/experiment.hpp"
#include "engine/render/request.hpp"
#include "formats/url/url.hpp"

namespace amble::render {

enum class Load {
    /// As `Options` say, for its HTML.
    first,
    /// As a phone, only for `Rendering::overflow`.
    phone,
    /// As a phone, only for the document's experiment.
    lab,
};

/// An HTML page that has already been fetched.
struct Document {
    PageId id;
    Url url;
    int status = 200;
    std::vector<Header> headers;
    /// With its content coding undone.
    std::string body;
    /// The encoding that `body` is in, so that the browser reads it as the raw parse did. If empty,
    /// the browser decides.
    std::string charset;
    /// What the browser holds before the page's own headers are read.
    Cookies cookies;
    Load load = Load::first;
    /// For `Load::lab`. It must outlive the renderer.
    const Experiment* experiment = nullptr;
};

enum class Ending {
    settled,
    timed_out,  ///< Still busy at the deadline. The HTML is the DOM at that moment.
    hung,       ///< A script never yielded. No HTML.
    crashed,    ///< The tab died, or the browser could not show the document. No HTML.
};

struct ScriptError {
    enum class Kind { exception, console };

    Kind kind = Kind::exception;
    std::string message;
    /// The script or page where it arose, and the line from 1. Empty and 0 if unknown.
    std::string source;
    int line = 0;

    bool operator==(const ScriptError&) const = default;
};

/// One request of a page. Each hop of a redirect is one.
struct RequestRecord {
    /// A stream's `ws` or `wss` is written as `http` or `https`.
    Url url;
    std::string method;
    ResourceType type = ResourceType::other;
    RequestOutcome fate = RequestOutcome::unfinished;
    /// 0 unless it was answered.
    int status = 0;
    Bytes wire_size;
};

/// The page tried to leave. It was kept from doing so.
struct Navigation {
    enum class Cause {
        script,
        refresh,  ///< A meta refresh or the Refresh header.
        form,
    };

    Url target;
    Cause cause = Cause::script;
};

/// Content that makes a phone scroll sideways. Widths are in CSS pixels.
struct Overflow {
    int content_width = 0;
    int viewport_width = 0;
    /// The element that reaches farthest, such as "table#prices.wide". May be empty.
    std::string element;
};

struct Rendering {
    Ending ending = Ending::settled;
    /// The document after its scripts ran, in UTF-8 whatever its `meta` says. Open shadow trees are
    /// flattened into their hosts, with their slots filled, as a visitor sees them.
    std::string html;
    /// With `Options::marks_style`: the same, with attributes that tell what markup cannot.
    /// `data-amble-hidden` is on an element that its style hides, unless its parent is hidden too,
    /// and `data-amble-shown` on a visible one in a hidden parent. `data-amble-scope` is on one
    /// that is in another tree than its parent: 0 for the document, or a shadow root's number.
    std::string marked_html;
    /// Whether `html` was cut at `Options::max_html`.
    bool truncated = false;
    /// With `Options::scrolls`: it went on growing, and `html` is as far as it had come.
    bool is_endless = false;
    /// The base for relative links in `html`: the document's URL, unless a script changed it
    /// through the History API.
    Url location;
    /// The page's first attempt to navigate away.
    std::optional<Navigation> navigation;
    /// Deduplicated, and without the errors caused by a request that amble blocked.
    std::vector<ScriptError> errors;
    /// In the order made, without the document itself.
    std::vector<RequestRecord> requests;
    /// After a load as a desktop, the renderer can only tell from a window that was made narrow.
    std::optional<Overflow> overflow;
    /// A script asked for the window's width or the kind of device, so a phone may get another
    /// page.
    bool heeds_device = false;
    /// A PNG of the first screenful, if `Options::screenshots` is set.
    std::string screenshot;

    /// To an experiment's questions, as JSON: "null" for one that threw, and nothing for one that
    /// hung and for those after it.
    std::vector<std::string> answers;
    std::optional<Timeline> timeline;
    /// After a load from stored copies: a file that the page cannot do without, and did not get.
    std::optional<Url> lacking;

    bool has_html() const { return ending == Ending::settled || ending == Ending::timed_out; }
};

}  // namespace amble::render
