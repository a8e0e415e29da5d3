#pragma once

#include <string>

#include "engine/page/download.hpp"
#include "engine/render/rendering.hpp"
#include "engine/settings/settings.hpp"

// Between what the renderer asks for and is given, and the engine's requests and replies.
namespace amble {

/// `reuse` and `done` are left to the caller.
CacheRequest cache_request_from(render::BrowserRequest request);

/// `id` is left to the caller.
render::Document document_of(const Url& url, const Reply& page, const Settings& settings);

void pass_on(const DownloadResult& result, const Url& url, const Settings& settings,
             render::Reply& reply);

}  // namespace amble
