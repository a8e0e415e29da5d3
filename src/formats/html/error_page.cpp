#include "formats/html/error_page.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/word_list.hpp"

namespace amble::html {
namespace {

/// Whether `phrase`, in lower case, says that a page is missing and says nothing else.
bool says_not_found(std::string_view phrase) {
    constexpr std::string_view fillers =
        "404 410 a an are available be been can cannot can't cant content could couldn't doesn't "
        "asked does error exist exists file find for found has here http is it it's like longer "
        "looking looks "
        "missing no not nothing oh oops ooops page product requested resource seem sorry such that "
        "the this to uh unfortunately url was we we're were whoops you you're";
    const std::vector<std::string_view> words = split(phrase, " .,!?()[]\"");
    const std::string plain = fmt::format("{}", fmt::join(words, " "));
    for (const std::string_view other :
         split("seite nicht gefunden,page introuvable,page non trouvée,página no encontrada,"
               "pagina non trovata,página não encontrada,pagina niet gevonden,nie znaleziono "
               "strony,Страница не найдена,页面未找到,页面不存在,ページが見つかりません",
               ",")) {
        if (plain == other) {
            return true;
        }
    }
    const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
    const bool denies = has("not") || has("no") || has("nothing") || has("cannot") ||
                        plain.contains("n't") || has("cant");
    const bool is_about_finding =
        has("found") || has("find") || has("exist") || has("exists") || has("such");
    return (has("404") || (denies && is_about_finding)) &&
           std::ranges::all_of(words,
                               [&](std::string_view word) { return is_one_of(word, fillers); });
}

/// Whether `part` goes on to explain the error, as an article does.
bool explains(std::string_view part) {
    return part.contains("what it") || part.contains("what to") ||
           std::ranges::any_of(split(part, " .,:!?()"), [](std::string_view word) {
               return is_one_of(word,
                                "causes design designs errors examples explained fix fixing guide "
                                "handling how meaning means pages templates tips why");
           });
}

/// "Sorry, page not found: try the search" does. "Make: file not found" does not.
bool opens_with_not_found(std::string_view part) {
    std::vector<std::string_view> clauses = split(part, ":.,!");
    std::erase_if(clauses, [](std::string_view clause) {
        return is_one_of(clause, "error oops sorry whoops");
    });
    const bool has_usual_words = part.contains("404 not found") || part.contains("page not found");
    const bool has_prefix = clauses.size() == 2 && has_usual_words && says_not_found(clauses[1]);
    return !clauses.empty() && !explains(part) &&
           (says_not_found(clauses[0]) || has_prefix || clauses[0].starts_with("page not found ") ||
            clauses[0].starts_with("404 not found ") ||
            clauses[0].starts_with("404 page not found "));
}

/// A whole heading, or one part of a title such as "404 - Not Found | Shop".
bool is_error_heading(std::string_view heading) {
    static const RE2 pattern(
        R"((?i)(^|[|:·–—]|\s-)\s*((http )?error )?([45]\d\d\W*)?)"
        R"(((page |file )?not found|forbidden|access denied|(internal )?server error|bad gateway|)"
        R"(gateway time-?out|too many requests|(service|site) (temporarily )?unavailable|)"
        R"(database error|error establishing a database connection|)"
        R"((site )?(is )?(down for|under) maintenance)[.!]?\s*($|[|:·–—]|-\s))");
    return RE2::PartialMatch(heading.substr(0, 200), pattern);
}

}  // namespace

bool is_error_page(std::string_view title, std::string_view text) {
    static const RE2 vague_title(
        R"((?i)^(error|oops|maintenance|(temporarily )?unavailable|just a moment)\W*$)");
    return is_error_heading(title) ||
           (size_of(text) < short_page &&
            (RE2::PartialMatch(title, vague_title) ||
             is_error_heading(split_once(text, '\n').first) || (title.empty() && text.empty())));
}

bool speaks_of_trouble(std::string_view text) {
    static const RE2 words(
        R"((?i)\b(error|denied|rejected|blocked|forbidden|unavailable|maintenance|not found|)"
        R"((isn['’]t|is not) available|went wrong|try again|(back|with you) (soon|shortly)|)"
        R"(right back|timed? ?out|too many requests|(support|incident|ray|request|reference) id|)"
        R"(verify(ing)? (that )?you|wartung\w*|fehler|erreur|indisponible|mantenimiento)\b)");
    return RE2::PartialMatch(text, words);
}

bool reads_as_not_found(std::string_view text) {
    std::string plain = lowercase(text.substr(0, 200));
    for (const auto& [from, to] : {std::pair<std::string_view, std::string_view>{"’", "'"},
                                   {" - ", "|"},
                                   {"–", "|"},
                                   {"—", "|"},
                                   {"·", "|"},
                                   {"»", "|"}}) {
        for (auto at = plain.find(from); at != std::string::npos; at = plain.find(from, at)) {
            plain.replace(at, from.size(), to);
        }
    }
    std::vector<std::string_view> parts = split(plain, "|");
    // "Error 404 - what it means" is an article, though "Page not found - Design tips" is not.
    if (std::ranges::any_of(parts, explains)) {
        std::erase_if(parts, [](std::string_view part) { return part.contains("404"); });
    }
    return std::ranges::any_of(parts, opens_with_not_found);
}

}  // namespace amble::html
