#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace amble::sitemap {

/// Turns a file's bytes, a piece at a time, into UTF-8 that has only characters XML allows.
///
/// Control characters and byte order marks are dropped. In a file that should be UTF-8, a byte that
/// is not reads as Latin-1, which is what it most often is.
class Decoder {
public:
    /// Finds the encoding from `head`, the start of the file. `head` must still be decoded.
    explicit Decoder(std::string_view head);
    ~Decoder();

    /// The result lives until the next call.
    std::string_view decode(std::string_view bytes);

private:
    class Converter;

    /// Null for UTF-8.
    std::unique_ptr<Converter> converter_;
    /// Between calls, a character whose end is still to come.
    std::string input_;
    std::string output_;
};

}  // namespace amble::sitemap
