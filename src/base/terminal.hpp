#pragma once

#include <functional>
#include <string_view>

// What the program prints: results on stdout, and all else on stderr.
namespace amble {

/// Writes a result to stdout. Throws `Failure` if it cannot.
void print(std::string_view text);
/// For a command that holds something up while it prints. If stdout's reader has stalled and
/// `is_due` says so, the rest goes to a temporary file, and from there in `finish_printing`.
void spool_output_when(std::function<bool()> is_due);
/// Throws `Failure` if some of what was printed could not be written.
void finish_printing();

/// Writes to stderr, where everything but results goes.
void tell(std::string_view text);
/// One line, made safe to print.
void tell_warning(std::string_view message);
void tell_error(std::string_view message);

/// Whether `fd` is a terminal that can move its cursor.
bool is_terminal(int fd);
/// The same, and the user has not set NO_COLOR.
bool has_colour(int fd);

}  // namespace amble
