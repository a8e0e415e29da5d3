#pragma once

#include <string>
#include <string_view>
#include <vector>

// Tidies the values that a page gives.
namespace amble::metadata {

/// On one line, printable, and of a bounded length.
std::string one_line(std::string_view text);

/// Gathers authors' names, each once.
class Authors {
public:
    /// Leaves out a leading "By", and ignores what is no name, such as an address.
    void add(std::string_view written);

    bool empty() const { return names_.empty(); }
    std::string joined() const;

private:
    std::vector<std::string> names_;
};

}  // namespace amble::metadata
