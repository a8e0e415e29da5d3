#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "results/export/captures.hpp"

struct evp_md_ctx_st;

namespace amble::replay {

class Sha256 {
public:
    Sha256();

    void add(std::string_view data);
    /// Once, at the end.
    std::string hex();

private:
    static void release(evp_md_ctx_st* context);

    Handle<evp_md_ctx_st, release> context_;
};

std::string sha256_hex(std::string_view data);

/// A new file that is written in pieces of any size. Methods throw `Failure`.
class DraftFile {
public:
    explicit DraftFile(const Path& path);

    void write(std::string_view data);
    Bytes size() const { return written_.size; }
    FileStart finish();

private:
    File file_;
    FileStart written_;
    std::string unwritten_;
};

/// Throws `Failure` if the file is shorter than it should be.
void each_piece(const FileStart& file, const std::function<void(std::string_view)>& visit);

}  // namespace amble::replay
