#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "formats/sitemap/tally.hpp"

namespace amble::sitemap {

/// Reads a list with an absolute address on each line, and perhaps a tab and a date after it.
class TextReader {
public:
    explicit TextReader(Tally& tally) : tally_(tally) {}

    void write(std::string_view text);
    /// A last line with no line break counts only if the file `is_complete`.
    void finish(bool is_complete);

private:
    void end_line();

    Tally& tally_;
    /// Stops growing one byte past `longest_value`.
    std::string line_;
    std::uint64_t line_number_ = 1;
    /// Lines that are neither blank, comments nor addresses.
    std::uint64_t other_lines_ = 0;
    bool after_carriage_return_ = false;
};

}  // namespace amble::sitemap
