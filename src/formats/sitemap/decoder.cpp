#include "formats/sitemap/decoder.hpp"

#include <unicode/ucnv.h>

#include <array>

#include "base/handle.hpp"
#include "base/saved_text.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/sitemap/names.hpp"

namespace amble::sitemap {
namespace {

constexpr ByteSet not_plain_ascii =
    ByteSet().with_range(0x00, 0x08).with("\v\f").with_range(0x0e, 0x1f).with_range(0x80, 0xff);

std::string declared_encoding(std::string_view head) {
    const std::size_t start = head.find("<?xml ");
    if (start == std::string_view::npos) {
        return {};
    }
    const std::string_view declaration = split_once(head.substr(start), '>').first;
    const std::size_t value =
        declaration.find_first_not_of(" =\"'", declaration.find('=', declaration.find("encoding")));
    if (value == std::string_view::npos) {
        return {};
    }
    return lowercase(leading_name(declaration.substr(value)));
}

/// ICU's name for it, or empty to read the file as UTF-8.
std::string encoding_of(std::string_view head) {
    if (head.size() < 4 || head.starts_with(utf8_bom)) {
        return {};
    }
    if (head.starts_with("\xff\xfe") || (head[0] != 0 && head[1] == 0 && head[3] == 0)) {
        return "utf-16le";
    }
    if (head.starts_with("\xfe\xff") || (head[0] == 0 && head[1] != 0 && head[2] == 0)) {
        return "utf-16be";
    }
    // A declaration that is readable as ASCII cannot be in UTF-16, whatever it says. Files that
    // claim Latin-1 or ASCII are often UTF-8, and our lenient UTF-8 reading handles both.
    const std::string declared = declared_encoding(head);
    const bool reads_as_utf8 = declared.starts_with("utf") || declared.starts_with("ucs") ||
                               declared == "iso-8859-1" || declared.ends_with("ascii");
    return reads_as_utf8 ? "" : declared;
}

/// Takes one character off `text`. False if its end may be in the next piece.
bool copy_character(std::string_view& text, std::string& out) {
    std::string_view rest = text;
    char32_t character = take_code_point(rest);
    if (character == replacement_character && !text.starts_with("\ufffd")) {
        if (rest.empty()) {
            return false;
        }
        character = from_windows_1252(text.front());
        rest = text.substr(1);
    }
    if (is_xml_character(character) && character != U'\ufeff') {
        append_utf8(out, character);
    }
    text = rest;
    return true;
}

}  // namespace

class Decoder::Converter {
public:
    explicit Converter(const std::string& encoding) : from_(open(encoding.c_str())) {}

    bool is_open() const { return from_ && to_; }

    void append_as_utf8(std::string_view bytes, std::string& out) {
        const char* source = bytes.data();
        UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
        while (status == U_BUFFER_OVERFLOW_ERROR) {
            status = U_ZERO_ERROR;
            char* target = buffer_.data();
            ucnv_convertEx(to_.get(), from_.get(), &target, buffer_.end(), &source, bytes.end(),
                           pivot_.data(), &pivot_source_, &pivot_target_, pivot_.end(),
                           /*reset=*/0, /*flush=*/0, &status);
            out.append(buffer_.data(), target);
        }
    }

private:
    using Icu = Handle<UConverter, ucnv_close>;

    static Icu open(const char* encoding) {
        UErrorCode status = U_ZERO_ERROR;
        return Icu(ucnv_open(encoding, &status));
    }

    Icu from_;
    Icu to_ = open("utf-8");
    std::array<char, 4096> buffer_{};
    std::array<UChar, 1024> pivot_{};
    UChar* pivot_source_ = pivot_.data();
    UChar* pivot_target_ = pivot_.data();
};

Decoder::Decoder(std::string_view head) {
    if (const std::string encoding = encoding_of(head); !encoding.empty()) {
        converter_ = std::make_unique<Converter>(encoding);
        if (!converter_->is_open()) {
            converter_.reset();
        }
    }
}

Decoder::~Decoder() = default;

std::string_view Decoder::decode(std::string_view bytes) {
    if (converter_) {
        converter_->append_as_utf8(bytes, input_);
    } else {
        input_ += bytes;
    }
    output_.clear();
    std::string_view rest = input_;
    do {
        output_ += not_plain_ascii.take_until(rest);
    } while (!rest.empty() && copy_character(rest, output_));
    input_.erase(0, input_.size() - rest.size());
    return output_;
}

}  // namespace amble::sitemap
