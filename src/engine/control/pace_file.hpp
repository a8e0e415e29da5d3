#pragma once

#include <memory>

#include "base/file.hpp"
#include "engine/gate/shared_pace.hpp"

namespace amble::control {

/// The table that the user's jobs share, as a file that each of them maps into memory. Using it
/// takes no system call, except to check whether a job that blocks this one is still running.
class PaceFile final : public PaceTable {
public:
    /// In $XDG_STATE_HOME/amble.
    static Path usual_path();

    /// Makes the file if need be. Throws `Failure`.
    explicit PaceFile(const Path& path);

    std::span<PaceEntry> entries() override;
    void lock() override;
    void unlock() override;
    JobNumber this_job() const override { return number_; }
    bool is_running(JobNumber job) const override;

private:
    struct Contents;
    struct Unmapper {
        void operator()(Contents* contents) const;
    };

    void take_a_number(const Path& path);

    Descriptor file_;
    std::unique_ptr<Contents, Unmapper> contents_;
    JobNumber number_;
};

}  // namespace amble::control
