#pragma once

#include <nlohmann/json.hpp>

#include "support/process.hpp"

namespace amble::test {

using Json = nlohmann::json;
using Rows = std::vector<Json>;

/// The real program, with a working folder, a workspace and user-wide files of its own.
/// A test program that uses it says `amble_tests(NAME RUNS_AMBLE)`.
class Amble {
public:
    static Path binary();

    /// Runs `amble ARGUMENTS --dir workspace()` to its end, whatever its exit status.
    Finished run(Arguments arguments) const { return start(std::move(arguments))->wait(); }
    /// The same, but throws, quoting its stderr, unless it exits with `status`.
    Finished expect(int status, Arguments arguments) const;
    /// The same, in the background.
    std::unique_ptr<Process> start(Arguments arguments) const;
    /// Runs `amble ARGUMENTS` as typed, with no `--dir`.
    Finished call(Arguments arguments) const;
    /// Runs a line of bash in `folder()`, in which "$AMBLE" is the program.
    Finished shell(const std::string& line) const;

    /// What `amble export TABLE FLAGS` prints.
    Rows rows(const std::string& table, Arguments flags = {}) const;

    const Path& folder() const { return folder_.path(); }
    Path workspace() const { return folder() / "work.amble"; }
    /// The folders that it uses under $XDG_CONFIG_HOME and $XDG_STATE_HOME.
    Path config_folder() const { return folder() / "config/amble"; }
    Path state_folder() const { return folder() / "state/amble"; }
    /// Writes a file, and any folders above it. A relative `name` starts at `folder()`.
    Path write(const Path& name, std::string_view contents) const {
        return folder_.write(name, contents);
    }
    /// Sets a variable for later runs.
    void set_variable(const std::string& name, const std::string& value);

private:
    std::unique_ptr<Process> launch(Arguments command) const;

    TempDir folder_;
    Arguments variables_;
};

Rows parse_json_lines(std::string_view text);
/// One field of every row.
std::vector<Json> column(const Rows& rows, const std::string& field);
/// Throws unless exactly one row has this value.
Json row_where(const Rows& rows, const std::string& field, const Json& value);

}  // namespace amble::test
