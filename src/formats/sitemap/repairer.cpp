#include "formats/sitemap/repairer.hpp"

#include "base/text.hpp"
#include "formats/sitemap/names.hpp"
#include "formats/sitemap/references.hpp"

namespace amble::sitemap {
namespace {

/// No step looks further ahead than a tag's name.
constexpr std::size_t lookahead = longest_name + 2;

constexpr ByteSet special_in_text = ByteSet().with("<&]");
constexpr ByteSet capitals = ByteSet().with_range('A', 'Z');

bool take(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

/// A CDATA section that lacks its end must not swallow the entries after it.
bool is_end_of_entry(std::string_view text) {
    return text.starts_with("</loc>") || text.starts_with("</url>") ||
           text.starts_with("</sitemap>") || text.starts_with("</item>") ||
           text.starts_with("</entry>");
}

/// Takes one character off `text`, and appends it as text, whatever it is.
void copy_escaped(std::string_view& text, std::string& out) {
    if (take(text, "<")) {
        out += "&lt;";
    } else if (take(text, "&")) {
        out += "&amp;";
    } else if (take(text, "]")) {
        out += "&#93;";  // Text may not hold "]]>".
    } else {
        out += text.front();
        text.remove_prefix(1);
    }
}

}  // namespace

std::string_view Repairer::repair(std::string_view text) {
    input_ += text;
    return run(lookahead);
}

std::string_view Repairer::finish() {
    return run(0);
}

std::string_view Repairer::run(std::size_t held_back) {
    output_.clear();
    std::string_view rest = input_;
    while (rest.size() > held_back && !tally_.has_stopped()) {
        step(rest);
    }
    input_.erase(0, input_.size() - rest.size());
    return output_;
}

void Repairer::step(std::string_view& text) {
    if (state_ == State::refused) {
        text = {};
    } else if (state_ == State::comment || state_ == State::declaration) {
        read_ignored(text);
    } else if (!special_in_text.contains(text.front())) {
        output_ += special_in_text.take_until(text);
    } else if (state_ == State::cdata) {
        read_cdata(text);
    } else if (text.front() == '<') {
        read_markup(text);
    } else if (text.front() == '&') {
        repair_reference(text, output_);
    } else {
        copy_escaped(text, output_);
    }
}

void Repairer::read_markup(std::string_view& text) {
    const std::size_t opener = text.starts_with("</") ? 2 : 1;
    const std::string_view name = leading_name(text.substr(opener));
    if (!name.empty() && (is_alpha(name.front()) || name.front() == '_')) {
        const std::string_view start = text.substr(0, opener + name.size());
        if (capitals.occurs_in(name)) {
            output_ += lowercase(start);
        } else {
            output_ += start;
        }
        text.remove_prefix(start.size());
    } else if (take(text, "<![CDATA[")) {
        state_ = State::cdata;
    } else if (take(text, "<!--")) {
        state_ = State::comment;
    } else if (starts_with_ignoring_case(text, "<!ENTITY")) {
        // `tally_.stop` would lose the earlier entries of this same chunk.
        tally_.mark_incomplete("the sitemap declares XML entities, which amble refuses to expand",
                               "remove the DOCTYPE");
        state_ = State::refused;
    } else if (starts_with_ignoring_case(text, "<!DOCTYPE html")) {
        output_ += "<html>";  // The page itself may leave this tag out.
        text.remove_prefix(2);
        state_ = State::declaration;
    } else if (take(text, "<!") || take(text, "<?")) {
        state_ = State::declaration;
    } else {
        copy_escaped(text, output_);
    }
}

void Repairer::read_cdata(std::string_view& text) {
    if (take(text, "]]>") || is_end_of_entry(text)) {
        state_ = State::content;
    } else {
        copy_escaped(text, output_);
    }
}

void Repairer::read_ignored(std::string_view& text) {
    // A declaration also ends at "<", so that declarations nested in a DOCTYPE are checked too.
    if (state_ == State::comment ? take(text, "-->") : take(text, ">") || text.front() == '<') {
        state_ = State::content;
        return;
    }
    if (text.front() == '\n') {
        output_ += '\n';
    }
    text.remove_prefix(1);
}

}  // namespace amble::sitemap
