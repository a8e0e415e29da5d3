#include "formats/dom/css/parser.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

#include "base/text.hpp"
#include "formats/dom/css/scanner.hpp"
#include "formats/dom/word_set.hpp"

namespace amble::dom::css {
namespace {

using Operator = AttributeTest::Operator;

constexpr std::string_view general_remedy = "write CSS such as div.price, #menu > a or [role=main]";
constexpr std::string_view formula_remedy = "write a number, odd, even or a formula such as 2n+1";

/// A combinator, as seen from the element on its right and from the one on its left.
struct Combinator {
    Relation leftward = Relation::ancestor;
    Relation rightward = Relation::descendant;
};

Combinator take_combinator(Scanner& in) {
    Combinator combinator;
    if (in.take(">")) {
        combinator = {Relation::parent, Relation::child};
    } else if (in.take("+")) {
        combinator = {Relation::previous, Relation::next};
    } else if (in.take("~")) {
        combinator = {Relation::earlier, Relation::later};
    }
    in.skip_spaces();
    return combinator;
}

Operator take_operator(Scanner& in) {
    constexpr std::array<std::pair<std::string_view, Operator>, 6> operators{{
        {"=", Operator::equals},
        {"~=", Operator::has_word},
        {"|=", Operator::dash_prefix},
        {"^=", Operator::prefix},
        {"$=", Operator::suffix},
        {"*=", Operator::substring},
    }};
    for (const auto& [text, op] : operators) {
        if (in.take(text)) {
            return op;
        }
    }
    in.fail_expecting("\"]\" or an operator", "close the bracket, or use =, ~=, |=, ^=, $= or *=");
}

/// The attributes in use today whose values HTML tells selectors to compare in any case.
bool has_caseless_value(std::string_view name) {
    static const WordSet names(
        "accept accept-charset align charset checked dir disabled enctype hreflang http-equiv lang "
        "media method multiple readonly rel rev scope selected shape target type valign");
    return names.has(name);
}

AttributeTest take_attribute_test(Scanner& in) {
    in.skip_spaces();
    AttributeTest test{.name = lowercase(in.take_name("an attribute name"))};
    in.skip_spaces();
    if (in.take("]")) {
        return test;
    }
    test.op = take_operator(in);
    in.skip_spaces();
    test.value = in.take_value();
    in.skip_spaces();
    test.ignores_case = in.take("i") || (!in.take("s") && has_caseless_value(test.name));
    if (test.ignores_case) {
        test.value = lowercase(test.value);
    }
    in.skip_spaces();
    in.expect("]", "put the value in quotes, and close the bracket");
    return test;
}

/// 1, -1, or 0 if no sign comes next.
std::int64_t take_sign(Scanner& in) {
    if (in.take("-")) {
        return -1;
    }
    return in.take("+") ? 1 : 0;
}

RankTest take_formula(Scanner& in) {
    if (in.take("odd")) {
        return {.step = 2, .offset = 1};
    }
    if (in.take("even")) {
        return {.step = 2, .offset = 0};
    }
    const std::int64_t sign = take_sign(in) < 0 ? -1 : 1;
    const std::optional<std::int64_t> number = in.take_digits();
    if (!in.take("n")) {
        if (!number) {
            in.fail_expecting("a position", formula_remedy);
        }
        return {.step = 0, .offset = sign * *number};
    }
    in.skip_spaces();
    const std::int64_t offset_sign = take_sign(in);
    in.skip_spaces();
    const std::optional<std::int64_t> offset = offset_sign == 0 ? 0 : in.take_digits();
    if (!offset) {
        in.fail_expecting("a number", formula_remedy);
    }
    return {.step = sign * number.value_or(1), .offset = offset_sign * *offset};
}

/// Adds the tests of a pseudo-class that takes no argument, if `name` is one.
bool add_plain_pseudo_class(std::string_view name, Compound& compound) {
    const auto [end, group] = split_once(name, '-');
    if (name == "root") {
        compound.emplace_back(RootTest{});
    } else if (name == "empty") {
        compound.emplace_back(EmptyTest{});
    } else if ((end == "first" || end == "last" || end == "only") &&
               (group == "child" || group == "of-type")) {
        const bool among_type = group == "of-type";
        compound.emplace_back(RankTest{.from_end = end == "last", .among_type = among_type});
        if (end == "only") {
            compound.emplace_back(RankTest{.from_end = true, .among_type = among_type});
        }
    } else {
        return false;
    }
    return true;
}

// NOLINTBEGIN(misc-no-recursion): at most `deepest_brackets` levels
class Parser {
public:
    explicit Parser(std::string_view text) : in_(text) {}

    Program parse() && {
        program_.start = add({take_list(&Parser::take_complex)});
        if (!in_.at_end()) {
            in_.fail_expecting("a combinator or a comma", general_remedy);
        }
        return std::move(program_);
    }

private:
    CompoundId add(Compound compound) {
        if (program_.compounds.size() == most_compounds) {
            in_.fail_at(in_.position(), fmt::format("it has more than {} parts", most_compounds),
                        "split it into several selectors");
        }
        program_.compounds.push_back(std::move(compound));
        return {static_cast<std::uint32_t>(program_.compounds.size() - 1)};
    }

    void relate(CompoundId subject, Relation relation, CompoundId other) {
        program_.compounds[subject.value].emplace_back(RelationTest{relation, other});
    }

    ListTest take_list(CompoundId (Parser::*take_item)()) {
        if (++depth_ > deepest_brackets) {
            in_.fail_at(in_.position(), "its brackets are nested too deeply", "simplify it");
        }
        ListTest list;
        do {
            in_.skip_spaces();
            list.any_of.push_back((this->*take_item)());
        } while (in_.take(","));
        --depth_;
        return list;
    }

    bool at_combinator() {
        const bool after_space = in_.skip_spaces();
        const char next = in_.peek();
        return next == '>' || next == '+' || next == '~' ||
               (after_space && !in_.at_end() && next != ',' && next != ')');
    }

    /// Its subject is the last compound.
    CompoundId take_complex() {
        CompoundId left = take_compound();
        while (at_combinator()) {
            const Combinator combinator = take_combinator(in_);
            const CompoundId right = take_compound();
            relate(right, combinator.leftward, left);
            left = right;
        }
        return left;
    }

    /// An argument of `:has`. Its subject stands, unwritten, before the first combinator.
    CompoundId take_relative() {
        const CompoundId subject = add({});
        CompoundId left = subject;
        do {
            const Combinator combinator = take_combinator(in_);
            const CompoundId right = take_compound();
            relate(left, combinator.rightward, right);
            left = right;
        } while (at_combinator());
        return subject;
    }

    CompoundId take_compound() {
        const std::size_t start = in_.position();
        Compound compound;
        if (!in_.take("*") && in_.at_name()) {
            compound.emplace_back(TagTest{lowercase(in_.take_name("a tag name"))});
        }
        while (take_qualifier(compound)) {
        }
        if (in_.position() == start) {
            in_.fail_expecting("a tag name, #id, .class or [attribute]", general_remedy);
        }
        return add(std::move(compound));
    }

    bool take_qualifier(Compound& compound) {
        if (in_.take("#")) {
            compound.emplace_back(AttributeTest{"id", Operator::equals, in_.take_name("an id")});
        } else if (in_.take(".")) {
            compound.emplace_back(
                AttributeTest{"class", Operator::has_word, in_.take_name("a class name")});
        } else if (in_.take("[")) {
            compound.emplace_back(take_attribute_test(in_));
        } else if (in_.take(":")) {
            take_pseudo_class(compound);
        } else {
            return false;
        }
        return true;
    }

    void take_pseudo_class(Compound& compound) {
        const std::size_t start = in_.position() - 1;
        if (in_.peek() == ':') {
            in_.fail_at(start, "a pseudo-element is no part of a page's HTML", "leave it out");
        }
        const std::string name = lowercase(in_.take_name("a pseudo-class"));
        if (add_plain_pseudo_class(name, compound)) {
            return;
        }
        const bool is_rank = name == "nth-child" || name == "nth-last-child" ||
                             name == "nth-of-type" || name == "nth-last-of-type";
        if (!is_rank && name != "not" && name != "is" && name != "where" && name != "has") {
            in_.fail_at(start, fmt::format("{} is not supported", in_quotes(":" + name)),
                        "use :not, :is, :where, :has, :nth-*, :first-*, :last-*, :only-*, :empty "
                        "or :root, and write a colon in a name as \\:");
        }
        in_.expect("(", "give its argument in brackets");
        if (is_rank) {
            compound.emplace_back(take_rank_test(name));
        } else {
            ListTest list =
                take_list(name == "has" ? &Parser::take_relative : &Parser::take_complex);
            list.is_negated = name == "not";
            compound.emplace_back(std::move(list));
        }
        in_.expect(")", "close the bracket");
    }

    RankTest take_rank_test(std::string_view name) {
        in_.skip_spaces();
        RankTest test = take_formula(in_);
        test.from_end = name.starts_with("nth-last");
        test.among_type = name.ends_with("of-type");
        in_.skip_spaces();
        if (!test.among_type && in_.take("of")) {
            test.among = add({take_list(&Parser::take_complex)});
        }
        return test;
    }

    Scanner in_;
    Program program_;
    std::size_t depth_ = 0;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Result<Program> parse_selectors(std::string_view text) {
    try {
        return Parser(text).parse();
    } catch (const Failure& failure) {
        return std::unexpected(failure.error());
    }
}

}  // namespace amble::dom::css
