#include "formats/dom/guarded_parser.hpp"

#include <gumbo.h>

#include <algorithm>
#include <ctime>

#include "formats/dom/limits.hpp"

namespace amble::dom {
namespace {

/// gumbo frees a subtree by recursion when a `frameset` replaces the body.
constexpr Bytes most_stack = kibibytes(512);
/// Reading a thread's CPU time is a system call.
constexpr std::uint32_t steps_between_clock_reads = 4096;

thread_local GuardedParser* running = nullptr;

class RunningScope {
public:
    explicit RunningScope(GuardedParser* parser) { running = parser; }
    RunningScope(const RunningScope&) = delete;
    RunningScope& operator=(const RunningScope&) = delete;
    ~RunningScope() { running = nullptr; }
};

/// Real pages take about 10 bytes for each of theirs, and nothing but `<p>x` takes 80.
Bytes memory_allowed(Bytes source) {
    return std::min(mebibytes(64) + source * 100, mebibytes(512));
}

/// Over ten times what real pages take. It is CPU time, so load does not shorten it.
Duration time_allowed(Bytes source) {
    return 2s + 1s * static_cast<std::int64_t>(source.count / megabytes(1).count);
}

Duration thread_cpu_time() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return std::chrono::seconds(now.tv_sec) + Duration(now.tv_nsec / 1000);
}

std::uintptr_t stack_position() {
    return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
}

}  // namespace

GuardedParser::GuardedParser(std::string_view utf8)
    : source_(utf8), arena_(kibibytes(64).count), memory_left_(memory_allowed(size_of(utf8))) {}

Result<const GumboInternalNode*> GuardedParser::parse() {
    GumboOptions options = kGumboDefaultOptions;
    options.userdata = this;
    options.allocator = [](void* self, std::size_t size) {
        return static_cast<GuardedParser*>(self)->allocate(size);
    };
    options.deallocator = [](void* self, void* /*block*/) {
        static_cast<GuardedParser*>(self)->check_stack();
    };
    // Each error would keep a copy of the stack of open elements.
    options.max_errors = 0;

    cpu_deadline_ = thread_cpu_time() + time_allowed(size_of(source_));
    stack_start_ = stack_position();
    const RunningScope scope(this);
    try {
        const char* text = source_.empty() ? "" : source_.data();
        return gumbo_parse_with_options(&options, text, source_.size())->root;
    } catch (const Failure& failure) {
        return std::unexpected(failure.error());
    }
}

void* GuardedParser::allocate(std::size_t size) {
    constexpr std::size_t alignment = alignof(void*);
    const Bytes rounded{(size / alignment + 1) * alignment};
    if (rounded > memory_left_) {
        throw Failure(refusal("needs too much memory to parse"));
    }
    memory_left_ -= rounded;
    check_time();
    return arena_.allocate(rounded.count, alignment);
}

void GuardedParser::check_time() {
    if (++steps_ % steps_between_clock_reads == 0 && thread_cpu_time() > cpu_deadline_) {
        throw Failure(refusal("takes too long to parse"));
    }
}

void GuardedParser::check_stack() const {
    if (stack_position() + most_stack.count < stack_start_) {
        throw Failure(nested_too_deeply());
    }
}

// The linker sends gumbo's calls of two functions here: see --wrap in CMakeLists.txt.
// NOLINTBEGIN(readability-identifier-naming): the linker chooses these names
extern "C" {

bool __real_gumbo_lex(void* parser, void* token);
[[noreturn]] void __real___assert_fail(const char* claim, const char* file, unsigned line,
                                       const char* function);

/// Called for each tag and each character. A long text allocates too seldom to be timed by that.
bool __wrap_gumbo_lex(void* parser, void* token) {
    if (running != nullptr) {
        running->check_time();
    }
    return __real_gumbo_lex(parser, token);
}

[[noreturn]] void __wrap___assert_fail(const char* claim, const char* file, unsigned line,
                                       const char* function) {
    if (running != nullptr) {
        throw Failure(refusal("is misnested in a way that the parser cannot repair"));
    }
    __real___assert_fail(claim, file, line, function);
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)

}  // namespace amble::dom
