#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/store/workspace.hpp"

// Reading archives from end to end.
namespace amble::replay {

/// The first `size` bytes of a file. A running job may have written more.
struct FileStart {
    Path path;
    Bytes size;
    /// What `amble fsck --repair` found damaged, which is passed over.
    std::vector<warc::Span> damage;
};

/// The committed part of each archive, oldest first. One that is gone is named in `warnings`.
std::vector<FileStart> committed_archives(Workspace& workspace, std::vector<std::string>& warnings);

/// A `response` or `revisit` record. The views last for one visit.
struct Capture {
    /// The record's own header, which has the syntax of HTTP's.
    ResponseHead fields;
    ResponseHead http;
    /// Still content-encoded.
    std::string_view payload;
    /// That of its request record.
    std::string method;
    /// That record's block: the request as it was sent. Empty if it is lost.
    std::string_view request;
    /// Of its gzip member.
    Bytes offset;
    Bytes size;

    std::string_view field(std::string_view name) const { return fields.find(name).value_or(""); }
    std::string_view url() const { return field("WARC-Target-URI"); }
    std::string_view payload_digest() const { return field("WARC-Payload-Digest"); }
    bool is_revisit() const { return field("WARC-Type") == "revisit"; }
};

/// The one at `span`, without its request.
void read_capture(const Path& archive, warc::Span span,
                  const std::function<void(const Capture&)>& visit);

/// Holds two records at a time. Throws `Failure` where the file is damaged.
void each_capture(const FileStart& archive, const std::function<void(const Capture&)>& visit);

}  // namespace amble::replay
