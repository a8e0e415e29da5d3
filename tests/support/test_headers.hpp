// What most tests include, to be compiled once for them all.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "../../cmake/json_headers.hpp"
