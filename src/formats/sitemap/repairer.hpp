#pragma once

#include <string>
#include <string_view>

#include "formats/sitemap/tally.hpp"

namespace amble::sitemap {

/// Reduces sloppy XML, a piece at a time, to tags and well-formed text, keeping its line breaks.
///
/// In the output, every "<" starts a tag, and element names are in lower case. Comments,
/// declarations and processing instructions are removed, and CDATA becomes text. So the XML parser
/// never sees a DTD, and parsing can restart at any "<".
class Repairer {
public:
    explicit Repairer(Tally& tally) : tally_(tally) {}

    /// Both results live until the next call.
    std::string_view repair(std::string_view text);
    std::string_view finish();

private:
    enum class State { content, cdata, comment, declaration, refused };

    /// Leaves up to `held_back` bytes of input for the next call.
    std::string_view run(std::size_t held_back);
    void step(std::string_view& text);
    void read_markup(std::string_view& text);
    void read_cdata(std::string_view& text);
    void read_ignored(std::string_view& text);

    Tally& tally_;
    State state_ = State::content;
    std::string input_;
    std::string output_;
};

}  // namespace amble::sitemap
