#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.hpp"
#include "base/id.hpp"
#include "engine/net/http.hpp"
#include "formats/url/url.hpp"

// The requests and responses that pass between the browser and the code that fetches for it.
namespace amble::render {

/// Chosen by the caller, to tell which page a request belongs to.
using PageId = Id<struct PageTag, std::uint64_t>;

enum class ResourceType {
    frame,
    form,  ///< A form submitted into a frame.
    stylesheet,
    script,
    image,
    font,
    media,
    data,    ///< `fetch` and XMLHttpRequest.
    stream,  ///< WebSocket, WebTransport and EventSource.
    beacon,  ///< `sendBeacon`, pings and violation reports.
    prefetch,
    icon,   ///< What the browser wants for itself: icons and manifests.
    other,  ///< Workers' scripts and embedded objects.
};

/// What became of a request.
enum class RequestOutcome {
    answered,    ///< With any status.
    failed,      ///< It was sent, and the site gave no answer.
    unfinished,  ///< The page ended first, or no longer wanted it.
    insecure,    ///< The browser kept an HTTP file out of an HTTPS page.
    // The remaining values are for requests that amble did not send.
    refused,      ///< By the fetcher: robots.txt, an exclusion, the address guard.
    tracking,     ///< It would count as a visit.
    form,         ///< A form's submission.
    action,       ///< It would do something, such as log out.
    foreign,      ///< From another host, and neither script, style nor data.
    unnecessary,  ///< It adds nothing to the document: media, prefetches, icons, streams.
    excessive,    ///< The page has made too many.
};

/// Whether it was amble that stopped the request, so that the site is not at fault.
constexpr bool is_blocked(RequestOutcome fate) {
    return fate >= RequestOutcome::refused;
}

struct BrowserRequest {
    PageId page;
    Url url;
    std::string method = "GET";
    /// Without those that the fetcher sets: User-Agent, Host, Accept-Encoding, Content-Length.
    std::vector<Header> headers;
    std::string body;
    ResourceType type = ResourceType::other;
    /// On the page's host, its www twin, or one of `RequestPolicy::own_hosts`.
    bool same_site = false;
};

/// A redirect is an answer like any other: the browser then asks for its target.
struct BrowserResponse {
    int status = 200;
    /// As received. Those that describe the transfer, such as Content-Encoding, are left out here.
    std::vector<Header> headers;
    /// With its content coding undone. Not kept after the call.
    std::string_view body;
    /// Of the body, as the site sent it.
    Bytes wire_size;
};

/// The reply to one pending request. Call `answer`, `fail` or `refuse` once, now or later, on the
/// event loop's thread. Calls are harmless after the page or the renderer is gone. Destroying an
/// unanswered reply refuses the request.
class Reply {
public:
    Reply() = default;
    Reply(const Reply&) = delete;
    Reply& operator=(const Reply&) = delete;
    virtual ~Reply() = default;

    /// False once the page has ended: the request need not be sent.
    virtual bool is_wanted() const = 0;
    /// Reports that the request has left the gate. Its wait until now extends the page's deadline.
    virtual void start() = 0;

    virtual void answer(const BrowserResponse& response) = 0;
    /// The site gave no answer.
    virtual void fail() = 0;
    /// amble will not send it.
    virtual void refuse() = 0;
};

/// Takes each request that the policy lets through. The browser keeps no files between pages, so a
/// shared file is asked for by each page that uses it.
using Fetch = std::function<void(BrowserRequest, std::shared_ptr<Reply>)>;

}  // namespace amble::render
