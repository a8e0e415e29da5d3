#pragma once

#include <exception>
#include <functional>
#include <string>
#include <string_view>

#include "base/bytes.hpp"
#include "base/handle.hpp"
#include "base/time.hpp"

struct archive;

namespace amble::replay {

/// Streams a ZIP file of any size. Nothing is compressed, so that a reader can fetch any range of
/// a member. Methods throw `Failure`.
class ZipWriter {
public:
    using Sink = std::function<void(std::string_view)>;

    ZipWriter(Sink sink, Time now);
    ZipWriter(const ZipWriter&) = delete;
    ZipWriter& operator=(const ZipWriter&) = delete;
    ~ZipWriter();

    /// Exactly `size` bytes must follow.
    void begin_member(const std::string& name, Bytes size);
    void write(std::string_view data);
    void finish();

private:
    static void release(archive* zip);
    static ssize_t pass_on(archive* zip, void* self, const void* data, std::size_t size);
    void check(bool succeeded) const;

    Sink sink_;
    Time now_;
    /// What the sink threw, which must not pass through C.
    std::exception_ptr thrown_;
    Handle<archive, release> zip_;
};

}  // namespace amble::replay
