#include "jobs/audit/checks/site/series.hpp"

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "base/word_list.hpp"
#include "formats/url/query.hpp"
#include "jobs/audit/checks/reading/words.hpp"

namespace amble::audit {

PlaceInSeries place_in_series(const Url& url) {
    PlaceInSeries place{.series = url.origin()};
    std::vector<std::string_view> segments = split(url.path(), "/");
    if (segments.size() >= 2 && segments[segments.size() - 2] == "page" &&
        parse_unsigned(segments.back())) {
        place.is_numbered = place.is_later = parse_unsigned(segments.back()) > 1U;
        segments.resize(segments.size() - 2);
    }
    for (const std::string_view segment : segments) {
        place.series.append("/").append(segment);
    }
    for (const Parameter& parameter : parameters_of(url)) {
        const std::string name = lowercase(parameter.name);
        const bool counts_items = is_one_of(name, "offset start");
        const std::optional<std::uint64_t> number = parse_unsigned(parameter.value);
        if (number && (counts_items || is_one_of(name, "page paged pg pagenum page_number"))) {
            place.is_numbered = true;
            place.is_later = *number > (counts_items ? 0U : 1U);
        } else {
            place.series.append("&").append(parameter.name).append("=").append(parameter.value);
        }
    }
    return place;
}

}  // namespace amble::audit
