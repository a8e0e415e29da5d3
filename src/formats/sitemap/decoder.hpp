#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace amble::sitemap {

/// Converts a file's bytes, chunk by chunk, to UTF-8 that has only characters that XML allows.
///
/// Control characters and byte order marks are dropped. In a file that should be UTF-8, an invalid
/// byte is read as Windows-1252, which is the most common cause.
class Decoder {
public:
    /// Detects the encoding from `head`, the start of the file. Pass `head` to `decode` as well.
    explicit Decoder(std::string_view head);
    ~Decoder();

    /// The result lives until the next call.
    std::string_view decode(std::string_view bytes);

private:
    class Converter;

    /// Null for UTF-8.
    std::unique_ptr<Converter> converter_;
    /// Between calls, holds an incomplete character.
    std::string input_;
    std::string output_;
};

}  // namespace amble::sitemap
