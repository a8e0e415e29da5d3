#include "engine/settings/described_flags.hpp"

#include "base/text.hpp"

namespace amble {

Layer described_flags(std::string_view description, const OptionGroups& options) {
    Layer layer;
    for (std::string_view line : split(description, "\n")) {
        Table* table = &layer.general;
        if (line.starts_with('[')) {
            const auto [site, rest] = split_once(line, ' ');
            table = &layer.sites[std::string(site.substr(1, site.size() - 2))];
            line = rest;
        }
        const auto [key, text] = split_once(line, '=');
        if (const Option* known = find_option(options, key); known && !known->is(Option::secret)) {
            (*table)[known].push_back(
                make_value(*known, known->redact(text), "the last run's --" + std::string(key)));
        }
    }
    return layer;
}

}  // namespace amble
