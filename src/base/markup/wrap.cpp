#include "base/markup/wrap.hpp"

#include <utility>

#include "base/text.hpp"

namespace amble {

std::string wrap_lines(std::string_view lead, std::string_view text, std::size_t width) {
    std::string lines;
    std::string line(lead);
    for (const std::string_view word : split(text, " ")) {
        if (line.size() > lead.size() && line.size() + 1 + word.size() > width) {
            lines += std::exchange(line, std::string(lead.size(), ' ')) + "\n";
        }
        line.append(line.size() > lead.size() ? " " : "").append(word);
    }
    return lines + line + "\n";
}

}  // namespace amble
