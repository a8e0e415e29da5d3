#include "jobs/watch/compare/line_forms.hpp"

#include <re2/re2.h>

#include <algorithm>

namespace amble::watch {

std::string steady_form(std::string_view line) {
    static const RE2 elapsed(
        R"((?i)\b((about |over |almost |less than )?((\d+|an?|one|a few) ?(seconds?|secs?|minutes?|)"
        R"(mins?|hours?|hrs?|days?|weeks?|months?|years?|mo|[smhdwy]),? )+ago|just now|moments ago|)"
        R"(yesterday|vor (\d+|eine[mr]) (sekunde|minute|stunde|tag|woche|monat|jahr)(e?n)?|)"
        R"(il y a (\d+|une?) (seconde|minute|heure|jour|semaine|mois|an)s?|)"
        R"(hace (\d+|una?) (segundo|minuto|hora|día|semana|mes|año)(e?s)?)\b)");
    static const RE2 lately(
        R"((?i)\b(updated|posted|published|edited|modified):? (today|(last|this) (week|month|year)))");
    static const RE2 counter(
        R"((?i)\b\d[\d.,]*[km]? (views?|visits|visitors|hits|likes?|followers|)"
        R"((users |people )?online|(out of \d[\d.,]* )?(\w+ )?found this (\w+ )?helpful)\b)");
    static const RE2 clock(
        R"((?i)\b(generated|rendered|server time|current time)\b[a-z: ]{0,6}\d[\d:./T Z+-]*)");
    static const RE2 copyright(R"((?i)(©|\(c\)|copyright)\s*(\d{4}\s*(-|–)\s*)?\d{4})");
    static const RE2 month_first(
        R"(\b((?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*) (\d\d?), (\d{4}))");
    static const RE2 locale_in_link(R"((<https?://[^/>]+)/[a-z]{2}-[A-Za-z]{2}/)");
    static const RE2 quotes("[‘’“”\"]");
    static const RE2 space_by_punctuation(R"( ?([^\pL\pN ]) ?)");
    std::string steady(line);
    RE2::GlobalReplace(&steady, elapsed, "#");
    RE2::GlobalReplace(&steady, lately, "\\1 #");
    for (const RE2* pattern : {&counter, &clock, &copyright}) {
        RE2::GlobalReplace(&steady, *pattern, "#");
    }
    RE2::GlobalReplace(&steady, month_first, R"(\2 \1 \3)");
    RE2::GlobalReplace(&steady, locale_in_link, "\\1/");
    RE2::GlobalReplace(&steady, quotes, "'");
    RE2::GlobalReplace(&steady, space_by_punctuation, "\\1");
    return steady;
}

std::string without_references(std::string text) {
    static const RE2 reference(R"([\w.:#-]*\d[\w.:#-]{6,}|[\w.:#-]{6,}\d[\w.:#-]*)");
    RE2::GlobalReplace(&text, reference, "#");
    return text;
}

std::string without_queries(std::string line) {
    static const RE2 query(R"(( <https?://[^?> ]*)\?[^> ]*>)");
    RE2::GlobalReplace(&line, query, "\\1>");
    return line;
}

bool is_vital(std::string_view line) {
    static const RE2 pattern(
        R"((?i)\p{Sc} ?\d|\d ?(\p{Sc}|%)|\b(eur|usd|gbp|chf|euros?|dollars?|pounds?|price|stock|)"
        R"(sold out|(un)?available|open|closed|cancell?ed|booked|operational|outage)\b)");
    return RE2::PartialMatch(line, pattern);
}

}  // namespace amble::watch
