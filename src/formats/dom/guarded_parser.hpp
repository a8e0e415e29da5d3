#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <string_view>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/time.hpp"

struct GumboInternalNode;

namespace amble::dom {

/// Runs gumbo so that no page can end the process or hold it for long.
///
/// gumbo has no limits and no way to stop, and Debian builds it with assertions that odd markup can
/// fail. So it is stopped from inside the calls that it makes, by an exception that unwinds through
/// its frames. That leaks nothing, because all of its memory is in this object's arena.
class GuardedParser {
public:
    explicit GuardedParser(std::string_view utf8);

    /// The `html` element. It lives as long as this object and the source.
    Result<const GumboInternalNode*> parse();

    // What gumbo calls. Each throws `Failure` past its limit.
    void* allocate(std::size_t size);
    void check_time();
    void check_stack() const;

private:
    std::string_view source_;
    std::pmr::monotonic_buffer_resource arena_;
    Bytes memory_left_;
    Duration cpu_deadline_{};
    std::uint32_t steps_ = 0;
    std::uintptr_t stack_start_ = 0;
};

}  // namespace amble::dom
