#include "jobs/audit/checks/extractor.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/dom/text.hpp"
#include "jobs/audit/checks/examine.hpp"

namespace amble::audit {
namespace {

bool is_name(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, [](char c) {
        return is_alnum(c) || c == '-' || c == '_' || c == ':' || c == '.';
    });
}

class Values {
public:
    bool is_full() const { return room_ == 0 || kept_.size() >= Extractor::most_values; }
    void add(std::string_view value) {
        kept_.push_back(to_valid_utf8(shortened(value, room_)));
        room_ -= std::min(room_, value.size());
    }
    std::vector<std::string> take() { return std::move(kept_); }

private:
    std::vector<std::string> kept_;
    std::size_t room_ = Extractor::most_bytes;
};

void add_matches(const RE2& pattern, std::string_view source, Values& values) {
    const re2::StringPiece text(source.data(), source.size());
    std::array<re2::StringPiece, 2> groups;
    const std::size_t wanted = pattern.NumberOfCapturingGroups() > 0 ? 1 : 0;
    std::size_t at = 0;
    while (!values.is_full() && at < text.size() &&
           pattern.Match(text, at, text.size(), RE2::UNANCHORED, groups.data(),
                         static_cast<int>(wanted) + 1)) {
        const auto end = static_cast<std::size_t>(groups[0].end() - text.begin());
        if (!groups[0].empty()) {
            values.add({groups.at(wanted).data(), groups.at(wanted).size()});
        }
        at = groups[0].empty() ? end + 1 : end;
    }
}

/// The user's pattern is for the page's own markup.
std::string without_marks(std::string source) {
    static const RE2 mark(
        fmt::format(R"( (?:{}|{}|{})(?:="\d*")?)", hidden_mark, shown_mark, scope_mark));
    RE2::GlobalReplace(&source, mark, "");
    return source;
}

}  // namespace

Result<std::shared_ptr<const RE2>> compile_pattern(std::string_view pattern) {
    auto compiled = std::make_shared<const RE2>(std::string(pattern), RE2::Quiet);
    if (!compiled->ok()) {
        return bad_input(fmt::format("{} is no regular expression: {}", in_quotes(pattern),
                                     printable(compiled->error())),
                         "use RE2's syntax, which has no look-around or back-references");
    }
    return compiled;
}

Result<Extractor> Extractor::parse(std::string_view text, std::string_view what_it_is) {
    auto [name, what] = split_once(text, '=');
    if (!is_name(trim(name)) || trim(what).empty() || what == "re:") {
        return bad_input(fmt::format("{} is no {}", in_quotes(text), what_it_is),
                         "write name=CSS, name=CSS@attribute or name=re:PATTERN");
    }
    Extractor extractor;
    extractor.name_ = trim(name);
    extractor.match_ = what;
    if (what.starts_with("re:")) {
        auto pattern = compile_pattern(what.substr(3));
        if (!pattern) {
            return std::unexpected(pattern.error());
        }
        extractor.pattern_ = std::move(*pattern);
        return extractor;
    }
    // An "@" inside a selector, as in a[href*="@"], is followed by more than a name.
    if (const auto at = what.rfind('@');
        at != std::string_view::npos && is_name(trim(what.substr(at + 1)))) {
        extractor.attribute_ = lowercase(trim(what.substr(at + 1)));
        what = what.substr(0, at);
    }
    auto selector = dom::Selector::parse(what);
    if (!selector) {
        return std::unexpected(selector.error());
    }
    extractor.selector_ = std::move(*selector);
    return extractor;
}

std::vector<std::string> Extractor::values_in(std::string_view source,
                                              const dom::Document* tree) const {
    Values values;
    if (pattern_) {
        add_matches(*pattern_, without_marks(std::string(source)), values);
    } else if (tree) {
        for (const dom::Node node : selector_->select(*tree)) {
            if (!values.is_full() && (attribute_.empty() || node.has_attribute(attribute_))) {
                values.add(value_of(node));
            }
        }
    }
    return values.take();
}

std::string Extractor::value_of(dom::Node node) const {
    if (!attribute_.empty()) {
        return std::string(node.value_of(attribute_));
    }
    // A title or a script has text, though none of it is visible.
    const std::string visible = dom::visible_text(node);
    return collapse_spaces(visible.empty() ? node.text() : visible);
}

}  // namespace amble::audit
