// A tag ends at its first ">", unless that stands in a quoted value. This file assumes that none
// does, which lets one addition find all the tags in a block, and checks the assumption with two
// more. Where the check cannot vouch for a tag, skipping stops before it and the tokenizer decides.

#include "formats/html/skip.hpp"

#include "base/text.hpp"

namespace amble::html {
namespace {

constexpr std::uint32_t any_second = ~std::uint32_t{0};

/// Follows runs that each go from a start to the next stop, across blocks. Adding a start's bit to
/// a row of ones clears them all, and the carry comes to rest on the stop.
class Runs {
public:
    /// Ones outside runs, at a stop that ends a run, and at a start that is already inside one.
    std::uint64_t follow(std::uint64_t starts, std::uint64_t stops) {
        std::uint64_t sum = 0;
        const bool first = __builtin_add_overflow(~stops, starts, &sum);
        const bool second = __builtin_add_overflow(sum, carry_, &sum);
        carry_ = static_cast<std::uint64_t>(first) | static_cast<std::uint64_t>(second);
        return sum;
    }

private:
    std::uint64_t carry_ = 0;
};

/// Finds the signs that a tag may go on after its first ">".
class QuoteCheck {
public:
    std::uint64_t doubts(const Masks& masks, std::uint64_t in_tags) {
        const std::uint64_t equals = masks.equals & in_tags;
        const std::uint64_t values = (equals << 1) | after_equals_;
        after_equals_ = equals >> 63;
        // A quote may follow `= ` at any distance. That is too rare to be worth following.
        return (values & masks.space) |
               ends_in_quotes(double_quoted_, values, masks.double_quote, masks.greater_than) |
               ends_in_quotes(single_quoted_, values, masks.single_quote, masks.greater_than);
    }

private:
    /// Any quote after "=" is taken to open a value, even if it really closes one. That errs only
    /// towards doubt.
    static std::uint64_t ends_in_quotes(Runs& runs, std::uint64_t values, std::uint64_t quotes,
                                        std::uint64_t ends) {
        return runs.follow(quotes & values, (quotes & ~values) | ends) & ends;
    }

    std::uint64_t after_equals_ = 0;
    Runs double_quoted_;
    Runs single_quoted_;
};

}  // namespace

TagFilter::TagFilter() {
    // Comments, DOCTYPEs and a "<" that opens nothing are left to the tokenizer.
    for (std::size_t byte = 0; byte < seconds_.size(); ++byte) {
        seconds_[byte] = is_alpha(static_cast<char>(byte)) || byte == '/' ? 0 : any_second;
    }
}

TagFilter TagFilter::every_start_tag() {
    TagFilter filter;
    filter.seconds_.fill(any_second);
    filter.seconds_['/'] = 0;
    return filter;
}

void TagFilter::add(Tag tag) {
    const std::string_view name = name_of(tag);
    const auto first = static_cast<unsigned char>(name.at(0));
    for (const char second : name.size() > 1 ? name.substr(1, 1) : " \t\n\f\r/>") {
        seconds_[first] |= 1U << (second & 31);
        seconds_[first - ('a' - 'A')] |= 1U << (second & 31);
    }
}

std::size_t skip_plain_markup(Window& window, std::size_t from, const TagFilter& filter) {
    const std::string_view text = window.text();
    Runs tags;
    QuoteCheck quotes;
    std::size_t latest_tag = from;
    for (std::size_t at = from; at < text.size(); at = window.start() + block_size) {
        const Masks& masks = window.cover(at);
        const std::size_t start = window.start();
        const std::uint64_t less_than = masks.less_than & (~std::uint64_t{0} << (at - start));
        const std::uint64_t in_tags = ~tags.follow(less_than, masks.greater_than);
        const std::uint64_t doubts = quotes.doubts(masks, in_tags);
        const std::uint64_t before_doubts = (doubts - 1) & ~doubts;
        const std::uint64_t opens = less_than & in_tags & before_doubts;

        for (std::uint64_t left = opens & ~(masks.solidus >> 1); left != 0; left &= left - 1) {
            const std::size_t open = start + static_cast<std::size_t>(std::countr_zero(left));
            if (open + 2 >= text.size() || filter.stops_at(text[open + 1], text[open + 2])) {
                return open;
            }
        }
        const std::size_t last_open = start + static_cast<std::size_t>(std::bit_width(opens >> 1));
        latest_tag = opens != 0 ? last_open : latest_tag;
        if (doubts != 0) {
            return latest_tag;
        }
    }
    return text.size();
}

}  // namespace amble::html
