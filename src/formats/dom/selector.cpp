#include "formats/dom/selector.hpp"

#include <utility>

#include "formats/dom/css/matcher.hpp"
#include "formats/dom/css/parser.hpp"

namespace amble::dom {

Selector::Selector(std::string_view text, std::shared_ptr<const css::Program> program)
    : text_(text), program_(std::move(program)) {}

Result<Selector> Selector::parse(std::string_view text) {
    Result<css::Program> program = css::parse_selectors(text);
    if (!program) {
        return std::unexpected(program.error());
    }
    return Selector(text, std::make_shared<const css::Program>(std::move(*program)));
}

std::vector<Node> Selector::select(Node root) const {
    css::Matcher matcher(*program_);
    std::vector<Node> found;
    for (const Node node : root.subtree()) {
        if (matcher.matches(node)) {
            found.push_back(node);
        }
    }
    return found;
}

bool Selector::matches(Node node) const {
    return css::Matcher(*program_).matches(node);
}

}  // namespace amble::dom
