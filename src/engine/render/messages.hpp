#pragma once

#include <optional>
#include <string_view>

#include "base/bytes.hpp"
#include "engine/render/devtools.hpp"
#include "engine/render/rendering.hpp"
#include "engine/render/request.hpp"

// Requests and responses, to and from the protocol's Fetch domain.
namespace amble::render {

/// A longer body is cut, because Chromium hangs up on a message of more than 100 MB.
constexpr Bytes longest_body = mebibytes(48);

/// The protocol's name for a type, such as "Stylesheet".
ResourceType resource_type_named(std::string_view name);

/// Reads a `Fetch.requestPaused` event, all but `page` and `same_site`. Nothing unless it is HTTP.
std::optional<BrowserRequest> read_request(const Json& paused);

/// The parameters of `Fetch.fulfillRequest`.
Json fulfilment(std::string_view request_id, const BrowserResponse& response);
Json fulfilment(std::string_view request_id, const Document& document);

/// The parameters of `Fetch.failRequest`. A frame then keeps its document, and shows no error page.
Json rejection(std::string_view request_id);

}  // namespace amble::render
