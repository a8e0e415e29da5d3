#include "results/search/query.hpp"

#include <fmt/format.h>

#include <vector>

#include "base/text.hpp"
#include "engine/settings/start.hpp"
#include "results/export/language.hpp"
#include "results/search/words.hpp"

namespace amble::search {
namespace {

constexpr std::size_t most_terms = 100;

struct Term {
    std::string_view text;
    bool is_quoted = false;
    bool is_unwanted = false;

    bool is(std::string_view keyword) const { return !is_quoted && text == keyword; }
    bool has_label(std::string_view label) const {
        return !is_quoted && !is_unwanted && text.size() > label.size() &&
               starts_with_ignoring_case(text, label);
    }
};

/// Phones and word processors curl them.
std::string with_straight_quotes(std::string text) {
    for (const std::string_view curled : {"“", "”", "„"}) {
        for (auto at = text.find(curled); at != std::string::npos; at = text.find(curled, at)) {
            text.replace(at, curled.size(), "\"");
        }
    }
    return text;
}

Term take_term(std::string_view& text) {
    Term term{.is_unwanted = text.starts_with('-') && !text.starts_with("--")};
    text.remove_prefix(term.is_unwanted ? 1 : 0);
    term.is_quoted = text.starts_with('"');
    text.remove_prefix(term.is_quoted ? 1 : 0);
    term.text = text.substr(0, text.find_first_of(term.is_quoted ? "\"" : " \""));
    text = trim(text.substr(std::min(text.size(), term.text.size() + (term.is_quoted ? 1 : 0))));
    return term;
}

std::vector<Term> terms_in(std::string_view text) {
    std::vector<Term> terms;
    for (text = trim(text); !text.empty();) {
        if (const Term term = take_term(text); has_a_word(term.text)) {
            terms.push_back(term);
        }
    }
    return terms;
}

/// A term never holds a double quote, so nothing in it can be read as syntax.
std::string phrase_for(const Term& term) {
    return fmt::format("\"{}\"{}", for_tokenizer(term.text), term.text.ends_with('*') ? "*" : "");
}

/// Takes `site:` and `lang:` out of the terms.
Result<> take_filters(std::vector<Term>& terms, Query& query) {
    for (const Term& term : terms) {
        const std::string_view value = split_once(term.text, ':').second;
        if (term.has_label("site:")) {
            const auto start = Start::parse(value);
            if (!start) {
                return std::unexpected(start.error().at("site:"));
            }
            query.site = start->url.host();
        } else if (term.has_label("lang:")) {
            query.language = language_code(value);
            if (query.language.empty()) {
                return bad_input(fmt::format("{} is not a language code", in_quotes(value)),
                                 "write one like lang:en or lang:ja");
            }
        }
    }
    std::erase_if(
        terms, [](const Term& term) { return term.has_label("site:") || term.has_label("lang:"); });
    return {};
}

Result<std::string> expression_for(const std::vector<Term>& terms) {
    // Each is one phrase, or several with OR between them.
    std::vector<std::string> wanted;
    std::vector<std::string> unwanted;
    for (std::size_t at = 0; at < terms.size(); ++at) {
        const Term& term = terms[at];
        const bool has_next = at + 1 < terms.size();
        const bool joins = has_next && !wanted.empty();
        if (term.is("NOT") && has_next) {
            unwanted.push_back(phrase_for(terms[++at]));
        } else if (term.is("OR") && joins && !terms[at + 1].is_unwanted) {
            wanted.back() += " OR " + phrase_for(terms[++at]);
        } else if (!term.is("AND") || !joins) {
            (term.is_unwanted ? unwanted : wanted).push_back(phrase_for(term));
        }
    }
    if (wanted.empty()) {
        return bad_input("the query only says what to leave out", "add a word to look for");
    }
    const std::string all = fmt::format("(({}))", fmt::join(wanted, ") AND ("));
    return unwanted.empty() ? all : fmt::format("{} NOT ({})", all, fmt::join(unwanted, " OR "));
}

}  // namespace

Result<Query> parse_query(std::string_view text) {
    const std::string line = with_straight_quotes(printable(text));
    if (trim(line).empty()) {
        return bad_input("there is nothing to search for", "give one or more words");
    }
    std::vector<Term> terms = terms_in(line);
    if (terms.empty()) {
        return Query{};
    }
    if (terms.size() > most_terms) {
        return bad_input(fmt::format("the query has more than {} words", most_terms),
                         "shorten it, or put it in double quotes as a phrase");
    }
    Query query;
    if (const Result<> taken = take_filters(terms, query); !taken) {
        return std::unexpected(taken.error());
    }
    auto expression = expression_for(terms);
    if (!expression) {
        return std::unexpected(expression.error());
    }
    query.expression = std::move(*expression);
    return query;
}

}  // namespace amble::search
