#include "formats/html/empty_shell.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <string>

#include "base/text.hpp"
#include "formats/html/token_stream.hpp"

namespace amble::html {
namespace {

// Both in bytes, without white space.
/// Room for "Loading, please wait".
constexpr std::size_t most_text_of_a_blank_page = 60;
/// Room for a menu and a footer round the place where an app will be put.
constexpr std::size_t most_text_round_an_app = 400;

bool runs_code(const Token& script) {
    const std::string type = lowercase(trim(script.attribute("type").value_or("")));
    return type.empty() || type == "module" || type.ends_with("script");
}

/// The elements that the common frameworks fill.
bool is_mount_point(const Token& token) {
    static constexpr auto ids = std::to_array<std::string_view>(
        {"root", "app", "__next", "__nuxt", "___gatsby", "q-app", "svelte", "react-root"});
    const Attribute* id = token.find("id");
    return token.tag == Tag::main || equals_ignoring_case(token.data, "app-root") ||
           (id != nullptr && std::ranges::find(ids, id->value) != ids.end());
}

bool says_loading(std::string_view text) {
    const std::string words = lowercase(text);
    return words.contains("loading") || words.contains("javascript") || words.contains("wait");
}

class ShellFinder {
public:
    explicit ShellFinder(std::string_view markup) : tokens_(markup) {}

    bool find() {
        for (const Token* token = tokens_.next(); token; token = tokens_.next()) {
            if (!tokens_.in_template()) {
                take(*token);
            }
            if (text_ > most_text_round_an_app) {
                return false;
            }
        }
        const bool is_blank =
            !has_content_ && text_ <= most_text_of_a_blank_page && (text_ == 0 || says_loading_);
        return has_script_ && (is_blank || has_empty_mount_ || is_in_mount_);
    }

private:
    void take(const Token& token) {
        if (token.tag == Tag::noscript) {
            is_in_noscript_ = token.kind == TokenKind::start_tag;
        } else if (is_in_noscript_) {
            return;
        } else if (token.kind == TokenKind::start_tag) {
            open(token);
        } else if (token.kind == TokenKind::end_tag) {
            close(token);
        } else if (token.kind == TokenKind::text) {
            read(token);
        }
    }

    void open(const Token& token) {
        using enum Tag;
        const Tag tag = token.tag;
        has_script_ = has_script_ || (tag == script && runs_code(token));
        if (tag == a || tag == img || tag == iframe || tag == frame || tag == video ||
            tag == audio || tag == object || tag == embed || tag == form) {
            has_content_ = true;
            is_in_mount_ = false;
        } else if (!is_in_mount_ && is_mount_point(token)) {
            is_in_mount_ = true;
            mount_ = token.data;
            open_mounts_ = 1;
        } else if (is_in_mount_ && equals_ignoring_case(token.data, mount_)) {
            ++open_mounts_;
        }
    }

    void close(const Token& token) {
        if (is_in_mount_ && equals_ignoring_case(token.data, mount_) && --open_mounts_ == 0) {
            is_in_mount_ = false;
            has_empty_mount_ = true;
        }
    }

    void read(const Token& token) {
        const Tag parent = tokens_.text_parent();
        if (parent == Tag::script || parent == Tag::style || parent == Tag::title) {
            return;
        }
        const auto size =
            static_cast<std::size_t>(std::ranges::count_if(token.data, std::not_fn(is_space)));
        const bool is_notice = size <= most_text_of_a_blank_page && says_loading(token.data);
        text_ += size;
        says_loading_ = says_loading_ || is_notice;
        is_in_mount_ = is_in_mount_ && (size == 0 || is_notice);
    }

    TokenStream tokens_;
    std::size_t text_ = 0;
    bool has_script_ = false;
    /// A link, a picture, a frame or a form.
    bool has_content_ = false;
    bool says_loading_ = false;
    bool is_in_noscript_ = false;
    /// In a mount point that has shown nothing so far, which is an element named `mount_`.
    bool is_in_mount_ = false;
    std::string_view mount_;
    int open_mounts_ = 0;
    bool has_empty_mount_ = false;
};

}  // namespace

bool is_empty_shell(std::string_view markup) {
    return ShellFinder(markup).find();
}

}  // namespace amble::html
