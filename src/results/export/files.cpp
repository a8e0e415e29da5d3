#include "results/export/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>

namespace amble::replay {
namespace {

constexpr Bytes piece_size = mebibytes(1);

}  // namespace

Sha256::Sha256() : context_(EVP_MD_CTX_new()) {
    if (!context_ || EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) != 1) {
        throw Failure(cannot_do("OpenSSL offers no SHA-256"));
    }
}

void Sha256::release(evp_md_ctx_st* context) {
    EVP_MD_CTX_free(context);
}

void Sha256::add(std::string_view data) {
    EVP_DigestUpdate(context_.get(), data.data(), data.size());
}

std::string Sha256::hex() {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> sum{};
    EVP_DigestFinal_ex(context_.get(), sum.data(), nullptr);
    return fmt::format("{:02x}", fmt::join(sum, ""));
}

std::string sha256_hex(std::string_view data) {
    Sha256 hash;
    hash.add(data);
    return hash.hex();
}

DraftFile::DraftFile(const Path& path)
    : file_(or_throw(File::open(path, O_WRONLY | O_CREAT | O_TRUNC))), written_{path} {}

void DraftFile::write(std::string_view data) {
    unwritten_ += data;
    written_.size += size_of(data);
    if (size_of(unwritten_) >= piece_size) {
        file_.write(unwritten_);
        unwritten_.clear();
    }
}

FileStart DraftFile::finish() {
    file_.write(std::exchange(unwritten_, {}));
    return written_;
}

void each_piece(const FileStart& file, const std::function<void(std::string_view)>& visit) {
    const File source = or_throw(File::open(file.path, O_RDONLY));
    for (Bytes at; at < file.size;) {
        const std::string piece = source.read_at(at, std::min(piece_size, file.size - at));
        if (piece.empty()) {
            throw Failure(cannot_do(fmt::format("{} has lost its end", file.path.string()),
                                    "restore it from a backup"));
        }
        visit(piece);
        at += size_of(piece);
    }
}

}  // namespace amble::replay
