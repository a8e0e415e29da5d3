#pragma once

#include "jobs/job_type.hpp"

namespace amble::audit {

const JobType& job_type();

}  // namespace amble::audit
