#pragma once

#include "engine/loop/log.hpp"
#include "engine/loop/sites.hpp"
#include "engine/settings/settings.hpp"
#include "engine/store/workspace.hpp"

namespace amble {

/// What it takes to write a job's rows. It can send nothing, so `amble fsck` has one too.
class RunContext {
public:
    virtual ~RunContext() = default;

    virtual const Settings& settings() const = 0;
    virtual Workspace& workspace() = 0;
    virtual Sites& sites() = 0;
    virtual Log& log() = 0;

    sql::Database& database() { return workspace().database(); }
};

}  // namespace amble
