#pragma once

#include "base/serve/local_server.hpp"

namespace amble::ui {

/// The whole of web/ui as one document, which may run only its own script and talk only to us.
serve::Response front_page(bool shows_cluster);

/// For a visitor without the token.
serve::Response locked_page();

}  // namespace amble::ui
