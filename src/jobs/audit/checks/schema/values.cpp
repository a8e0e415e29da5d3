// The forms and ranges that properties allow their values.

#include <fmt/format.h>
#include <re2/re2.h>
#include <unicode/ucurr.h>

#include <algorithm>
#include <array>
#include <chrono>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "base/word_list.hpp"
#include "formats/url/url.hpp"
#include "jobs/audit/checks/reading/words.hpp"
#include "jobs/audit/checks/schema/structured_data.hpp"
#include "jobs/audit/checks/schema/vocabulary.hpp"

namespace amble::audit {
namespace {

bool is_amount(const std::string& text) {
    return parse_decimal(text).has_value();
}

bool is_count(const std::string& text) {
    return parse_unsigned(text).has_value();
}

bool is_currency(const std::string& text) {
    if (text.size() != 3 || !std::ranges::all_of(text, is_alpha)) {
        return false;
    }
    std::u16string code;
    for (const char letter : lowercase(text)) {
        code += static_cast<char16_t>(letter - 'a' + 'A');
    }
    UErrorCode status = U_ZERO_ERROR;
    return ucurr_isAvailable(code.c_str(), U_DATE_MIN, U_DATE_MAX, &status) != 0;
}

bool is_iso_date(const std::string& text) {
    static const RE2 form(R"((\d{4})(?:-(\d\d)(?:-(\d\d)(?:[T ](?:[01]\d|2[0-4]):[0-5]\d)"
                          R"((?::[0-6]\d(?:[.,]\d+)?)? ?(?:Z|[+-]\d\d?(?::?\d\d)?)?)?)?)?)");
    int year = 0;
    std::string month;
    std::string day;
    const auto number = [](const std::string& digits) {
        return static_cast<unsigned>(parse_unsigned(digits).value_or(1));
    };
    return RE2::FullMatch(text, form, &year, &month, &day) &&
           (std::chrono::year(year) / std::chrono::month(number(month)) /
            std::chrono::day(number(day)))
               .ok();
}

bool is_iso_duration(const std::string& text) {
    static const RE2 form(R"(P(?:[\d.]+[YMWD])*(?:T(?:[\d.]+[HMS])+)?)");
    return text.size() > 1 && RE2::FullMatch(text, form);
}

/// A relative address will do, since it is resolved against the page's.
bool is_address(const std::string& text) {
    if (text.contains("://") && !text.starts_with('/')) {
        return Url::parse(text).has_value();
    }
    return text.starts_with('/') || text.starts_with("data:") ||
           (!text.contains(' ') && !text.starts_with("www.") && !text.starts_with("http"));
}

struct ValueForm {
    std::string_view properties;
    bool (*fits)(const std::string&);
    /// Completes "It should be ...".
    std::string_view wanted;
};

constexpr auto value_forms = std::to_array<ValueForm>({
    {"price lowPrice highPrice", is_amount, "a plain number with a point, such as 4.99"},
    {"ratingCount reviewCount offerCount answerCount", is_count, "a whole number"},
    {"priceCurrency currency", is_currency, "an ISO 4217 code, such as EUR"},
    {"datePublished dateModified dateCreated datePosted uploadDate startDate endDate validFrom "
     "validThrough priceValidUntil",
     is_iso_date, "an ISO 8601 date, such as 2024-05-31 or 2024-05-31T09:00+02:00"},
    {"duration prepTime cookTime totalTime", is_iso_duration,
     "an ISO 8601 duration, such as PT90M"},
    {"url image logo thumbnailUrl contentUrl embedUrl sameAs item", is_address, "a URL"},
});

/// Each property with the enumeration that its values come from.
constexpr auto enumerations = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"availability", "ItemAvailability"},
    {"itemCondition", "OfferItemCondition"},
    {"eventStatus", "EventStatusType"},
    {"eventAttendanceMode", "EventAttendanceModeEnumeration"},
    {"dayOfWeek", "DayOfWeek"},
    {"bookFormat", "BookFormatType"},
    {"returnPolicyCategory", "MerchantReturnEnumeration"},
});

double number_in(const Item& item, std::string_view property, double otherwise) {
    const std::span<const Item::Value> values = item.values(property);
    return values.empty() ? otherwise : parse_decimal(values.front().text).value_or(otherwise);
}

/// "60%" and "6/10" carry a scale of their own.
std::string wanted_of_rating(const Item& rating, std::string_view text) {
    double worst = number_in(rating, "worstRating", 1);
    double best = number_in(rating, "bestRating", 5);
    if (text.ends_with('%') || text.contains('/')) {
        worst = 0;
        best = parse_decimal(trim(split_once(text, '/').second)).value_or(100);
        text = trim(text.substr(0, text.find_first_of("%/")));
    }
    const std::optional<double> value = parse_decimal(text);
    return value && *value >= worst && *value <= best
               ? ""
               : fmt::format("a number with a point, from {} to {}", worst, best);
}

/// Completes "It should be ...", or is empty if `text` will do.
std::string wanted_of(const Item& item, std::string_view property, const std::string& text) {
    if (property == "ratingValue") {
        return wanted_of_rating(item, text);
    }
    for (const auto& [name, enumeration] : enumerations) {
        if (name == property && !is_kind_of(bare_term(text), enumeration) &&
            !text.contains("purl.org/goodrelations")) {
            return fmt::format("one of the values of schema.org's {}", enumeration);
        }
    }
    for (const ValueForm& form : value_forms) {
        if (is_one_of(property, form.properties) && !form.fits(text)) {
            return std::string(form.wanted);
        }
    }
    return {};
}

}  // namespace

void find_wrong_values(const Item& item, StructuredData& data) {
    for (const auto& [property, values] : item.properties) {
        for (const Item::Value& value : values) {
            if (const std::string wanted = value.item ? "" : wanted_of(item, property, value.text);
                !wanted.empty()) {
                data.wrong_values.push_back(
                    {fmt::format("{} {}", item.label(), property),
                     fmt::format("The {} of the {} is {}. It should be {}.", property, item.label(),
                                 in_quotes(value.text), wanted)});
            }
        }
    }
}

}  // namespace amble::audit
