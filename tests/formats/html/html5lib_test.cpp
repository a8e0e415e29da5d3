// The tokenizer and encoding cases of html5lib-tests.

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <map>

#include "base/utf8.hpp"
#include "formats/html/charset.hpp"
#include "formats/html/tokenizer.hpp"
#include "support/files.hpp"

namespace amble::html {
namespace {

using nlohmann::json;

/// A second round of `\uXXXX`. A lone surrogate becomes three bytes, which must pass through.
std::string unescaped(std::string_view text) {
    std::string result;
    for (std::size_t at = text.find("\\u"); at < text.size(); at = text.find("\\u")) {
        result += text.substr(0, at);
        const int unit = std::stoi(std::string(text.substr(at + 2, 4)), nullptr, 16);
        append_utf8(result, static_cast<char32_t>(unit));
        text.remove_prefix(at + 6);
    }
    return result.append(text);
}

json or_null(const std::optional<std::string>& text) {
    return text ? json(*text) : json();
}

json as_json(const Token& token) {
    if (token.kind == TokenKind::doctype) {
        const Doctype doctype = read_doctype(token);
        return {"DOCTYPE", or_null(doctype.name), or_null(doctype.public_identifier),
                or_null(doctype.system_identifier), !doctype.force_quirks};
    }
    if (token.kind == TokenKind::end_tag) {
        return json::array({"EndTag", token.name()});
    }
    if (token.kind != TokenKind::start_tag) {
        return json::array({token.kind == TokenKind::text ? "Character" : "Comment", token.text()});
    }
    json tag = json::array({"StartTag", token.name(), json::object()});
    for (const auto& [name, value] : token.decoded_attributes()) {
        tag[2][name] = value;
    }
    if (token.self_closing) {
        tag.push_back(true);
    }
    return tag;
}

json read_tokens(Tokenizer& tokenizer) {
    json tokens = json::array();
    for (const Token* token = &tokenizer.next(); token->kind != TokenKind::end_of_file;
         token = &tokenizer.next()) {
        if (token->kind == TokenKind::text && !tokens.empty() && tokens.back()[0] == "Character") {
            tokens.back()[1].get_ref<std::string&>() += token->text();
        } else {
            tokens.push_back(as_json(*token));
        }
    }
    return tokens;
}

void check_tokenizer_case(const json& example) {
    static const std::map<std::string, State> states{
        {"Data state", State::data},           {"RCDATA state", State::rcdata},
        {"RAWTEXT state", State::rawtext},     {"Script data state", State::script_data},
        {"PLAINTEXT state", State::plaintext}, {"CDATA section state", State::cdata_section}};
    std::string input = example["input"];
    json expected = example["output"];
    if (example.value("doubleEscaped", false)) {
        input = unescaped(input);
        for (json& token : expected) {
            token[1] = unescaped(token[1].get<std::string>());
        }
    }
    const std::string element = example.value("lastStartTag", "");
    for (const json& state : example.value("initialStates", json::array({"Data state"}))) {
        Tokenizer tokenizer(input);
        tokenizer.switch_to(states.at(state), element);
        const json tokens = read_tokens(tokenizer);
        EXPECT_TRUE(tokens == expected)
            << example["description"] << " in the " << state << " gave "
            << tokens.dump(-1, ' ', true, json::error_handler_t::replace);
    }
}

TEST(Html5lib, TokenizerCases) {
    const auto folder = test::corpus("html/html5lib/tokenizer");
    if (!folder) {
        GTEST_SKIP() << "AMBLE_CORPUS is not set";
    }
    std::size_t cases = 0;
    for (const auto& file : std::filesystem::directory_iterator(*folder)) {
        // xmlViolation.test, which is for tokenizers that feed XML tools, has no "tests".
        const json suite = json::parse(or_throw(read_file(file)));
        for (const json& example : suite.value("tests", json::array())) {
            check_tokenizer_case(example);
            ++cases;
        }
    }
    EXPECT_GE(cases, 6806);
}

/// Takes what stands before `mark`, and the mark.
std::string_view take_until(std::string_view& text, std::string_view mark) {
    const std::string_view before = text.substr(0, text.find(mark));
    text.remove_prefix(std::min(before.size() + mark.size(), text.size()));
    return before;
}

TEST(Html5lib, EncodingCases) {
    const auto folder = test::corpus("html/html5lib/encoding");
    if (!folder) {
        GTEST_SKIP() << "AMBLE_CORPUS is not set";
    }
    std::size_t cases = 0;
    for (const auto& file : std::filesystem::directory_iterator(*folder)) {
        const std::string contents = or_throw(read_file(file));
        std::string_view rest = contents;
        for (take_until(rest, "#data\n"); !rest.empty(); ++cases) {
            const std::string_view bytes = take_until(rest, "\n#encoding\n");
            const std::string_view expected = trim(take_until(rest, "#data\n"));
            EXPECT_EQ(lowercase(decode_document(bytes, "").charset), lowercase(expected)) << bytes;
        }
    }
    EXPECT_GE(cases, 82);
}

}  // namespace
}  // namespace amble::html
