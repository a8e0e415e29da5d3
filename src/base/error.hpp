#pragma once

#include <expected>
#include <stdexcept>
#include <string>
#include <string_view>

namespace amble {

/// What went wrong, and what the user can do about it. Both start in lower case, with no full stop.
struct Error {
    enum class Kind {
        bad_input,    ///< Exit status 2.
        cannot_do,    ///< Exit status 3.
        interrupted,  ///< Exit status 130.
    };

    Kind kind = Kind::bad_input;
    std::string cause;
    std::string remedy;

    /// The same error, with the place where it arose (a flag, a file and line) before its cause.
    Error at(std::string_view place) const;
    /// "cause; remedy"
    std::string message() const;
};

/// For failures that the caller is expected to handle, such as bad input.
template <class T = void>
using Result = std::expected<T, Error>;

std::unexpected<Error> bad_input(std::string cause, std::string remedy = {});
std::unexpected<Error> cannot_do(std::string cause, std::string remedy = {});

/// Thrown for failures that end the command, such as a full disk. `main` reports it.
class Failure : public std::runtime_error {
public:
    explicit Failure(Error error);
    explicit Failure(std::unexpected<Error> failed) : Failure(std::move(failed.error())) {}

    const Error& error() const { return error_; }

private:
    Error error_;
};

template <class T>
T or_throw(Result<T> result) {
    if (!result) {
        throw Failure(std::move(result.error()));
    }
    if constexpr (!std::is_void_v<T>) {
        return std::move(*result);
    }
}

/// The error for a failed system call: "cannot `action`: No space left on device", and its remedy.
Error system_error(std::string_view action, int error_number);

}  // namespace amble
