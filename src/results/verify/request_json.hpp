#pragma once

#include <nlohmann/json_fwd.hpp>

#include "results/verify/request_log_reader.hpp"

namespace amble::verify {

/// With the field names of `amble export requests`.
nlohmann::ordered_json request_json(const LoggedRequest& request);
/// One line. Bad UTF-8 from a site becomes U+FFFD.
std::string json_line(const nlohmann::ordered_json& value);

}  // namespace amble::verify
