#pragma once

#include <cstdint>
#include <exception>
#include <memory>
#include <optional>
#include <string_view>

struct XML_ParserStruct;  // NOLINT(readability-identifier-naming): expat's name.

namespace amble::sitemap {

/// The attributes of one start tag.
class Attributes {
public:
    /// Alternating names and values, ended by a null.
    explicit Attributes(const char* const* pairs) : pairs_(pairs) {}

    /// Empty if there is none. Case does not matter.
    std::string_view operator[](std::string_view name) const;

private:
    const char* const* pairs_;
};

/// Wraps expat, caps its memory, and lets handlers throw.
class XmlParser {
public:
    class Handler {
    public:
        virtual ~Handler() = default;
        virtual void on_start(std::string_view name, Attributes attributes) = 0;
        virtual void on_text(std::string_view text) = 0;
        virtual void on_end() = 0;
    };

    /// Where and why parsing ended.
    struct Halt {
        /// Counted from the last restart.
        std::uint64_t offset = 0;
        std::string_view reason;
        bool is_out_of_memory = false;
    };

    explicit XmlParser(Handler& handler) : handler_(handler) {}

    /// Begins a new document. Needed before the first, and after a halt.
    void restart();
    /// `text` is UTF-8, and must not end inside a tag.
    std::optional<Halt> parse(std::string_view text);

    /// For handlers: ends parsing at the present tag. `reason` must outlive the parser.
    void halt(std::string_view reason);
    /// For handlers: the current line, counted from 0 at the last restart.
    std::uint64_t line() const;

private:
    template <class Call>
    static void dispatch(void* user_data, Call call);

    Handler& handler_;
    std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> expat_{nullptr, nullptr};
    std::optional<Halt> halt_;
    std::exception_ptr exception_;
};

}  // namespace amble::sitemap
