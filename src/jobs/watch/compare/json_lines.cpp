#include "jobs/watch/compare/json_lines.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace amble::watch {
namespace {

class JsonLines final : public nlohmann::json::json_sax_t {
public:
    PageText finish() && { return std::move(text_); }

    bool null() override { return add("null"); }
    bool boolean(bool value) override { return add(value ? "true" : "false"); }
    bool number_integer(std::int64_t value) override { return add(std::to_string(value)); }
    bool number_unsigned(std::uint64_t value) override { return add(std::to_string(value)); }
    bool number_float(double /*value*/, const std::string& written) override {
        return add(written);
    }
    bool binary(nlohmann::json::binary_t& /*value*/) override { return false; }

    bool string(std::string& value) override {
        add(nlohmann::json(value).dump());
        // An object's first text is most often its name.
        if (Level& level = levels_.back(); level.key && !std::exchange(level.has_name, true)) {
            level.name = levels_.size() > 1 ? std::optional(last_line()) : std::nullopt;
        }
        return true;
    }

    bool key(std::string& name) override {
        levels_.back().key = printable(name);
        return true;
    }

    bool start_object(std::size_t /*size*/) override { return open(); }
    bool start_array(std::size_t /*size*/) override { return open(); }
    bool end_object() override { return close("{}"); }
    bool end_array() override { return close("[]"); }

    bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                     const nlohmann::json::exception& /*error*/) override {
        return false;
    }

private:
    static constexpr std::size_t most_levels = 200;
    static constexpr std::size_t longest_path = 200;

    /// An open object or array.
    struct Level {
        std::string path;
        /// Of the whole path, with its indices.
        std::uint64_t place = 0;
        std::optional<std::uint32_t> name;
        bool has_name = false;
        /// Of the current member.
        std::optional<std::string> key;
        std::size_t size = 0;
    };

    std::uint32_t last_line() const { return static_cast<std::uint32_t>(text_.lines.size() - 1); }

    /// Lines leave indices out, so that a new first item does not change all the others.
    Level next_member() {
        Level& outer = levels_.back();
        const std::string step = outer.key ? (outer.path.empty() ? "" : ".") + *outer.key : "[]";
        const std::size_t index = outer.size++;
        return {.path = shortened(outer.path + step, longest_path),
                .place = hash64(fmt::format("{} {} {}", outer.place, step, outer.key ? 0 : index)),
                .name = outer.name};
    }

    void write(const Level& member, std::string_view value) {
        text_.contents += hash64(fmt::format("{} {}", member.place, value));
        text_.lines.push_back({.text = collapse_spaces(fmt::format("{}: {}", member.path, value)),
                               .position = dom::Position::ranked,
                               .is_in_main = true,
                               .parent = member.name});
    }

    bool add(std::string_view value) {
        write(next_member(), value);
        return true;
    }

    bool open() {
        Level level = levels_.empty() ? Level() : next_member();
        if (!levels_.empty() && !levels_.back().key) {
            write(level, "");  // It parts one item from the next.
        }
        levels_.push_back(std::move(level));
        return levels_.size() <= most_levels;
    }

    bool close(std::string_view when_empty) {
        if (levels_.back().size == 0) {
            write(levels_.back(), when_empty);
        }
        levels_.pop_back();
        return true;
    }

    PageText text_{.form = PageText::Form::json, .lines = std::vector<dom::PlacedLine>(1)};
    std::vector<Level> levels_;
};

}  // namespace

std::optional<PageText> text_of_json(std::string_view json) {
    json = trim(json);
    JsonLines lines;
    if ((!json.starts_with('{') && !json.starts_with('[')) ||
        !nlohmann::json::sax_parse(json, &lines)) {
        return std::nullopt;
    }
    return std::move(lines).finish();
}

}  // namespace amble::watch
