#pragma once

#include "results/verify/request_log_reader.hpp"

namespace amble::verify {

using WorkspaceLogReader = RequestLogReader;

}  // namespace amble::verify
