// The standard headers with nlohmann's JSON, which most tests and most cold folders include.
#pragma once

#include <nlohmann/json.hpp>

#include "standard_headers.hpp"
