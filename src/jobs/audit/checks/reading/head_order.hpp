#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/dom/token_observer.hpp"

namespace amble::audit {

// Two of `HeadOrder::strays`.
constexpr std::string_view stray_canonical = "the canonical link";
constexpr std::string_view stray_robots_tag = "the robots meta tag";

/// What the order of a page's tags does to its head. A tree no longer shows this.
struct HeadOrder {
    /// What ended the head before its end tag, such as "<div> on line 7".
    std::string closed_by;
    /// What belongs in the head and fell outside it, such as "the canonical link".
    std::vector<std::string_view> strays;
    /// Such as "<body> is opened twice".
    std::vector<std::string_view> faults;
};

/// Reads as a browser with scripts on does, so that what is inside `noscript` plays no part.
class HeadOrderReader : public dom::TokenObserver {
public:
    explicit HeadOrderReader(std::string_view source) : source_(source) {}

    void take(const html::Token& token, dom::TokenContext context) override;
    HeadOrder finish() && { return std::move(order_); }

private:
    void take_start_tag(const html::Token& token, bool is_foreign);
    void start_body(const html::Token& token, std::string_view what);
    void end_head();

    std::string_view source_;
    HeadOrder order_;
    std::string intruder_;
    bool has_head_ = false;
    bool has_body_ = false;
    bool is_head_open_ = false;
    bool is_in_body_ = false;
    bool is_in_noscript_ = false;
};

}  // namespace amble::audit
