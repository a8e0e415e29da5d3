#pragma once

#include <string_view>

#include "engine/settings/settings.hpp"

namespace amble {

/// Which hosts belong to a job, under `--scope`.
class HostScope {
public:
    explicit HostScope(Scope scope) : scope_(scope) {}

    /// A start host, or one that a start URL led to.
    void add(std::string_view host);
    bool contains(std::string_view host) const;

private:
    Scope scope_;
    StringSet hosts_;
    StringSet domains_;
};

}  // namespace amble
