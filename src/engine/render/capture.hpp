#pragma once

#include <functional>

#include "engine/render/rendering.hpp"
#include "engine/render/session.hpp"

namespace amble::render {

/// Reads a loaded page: its HTML, then a screenshot, then its width on a phone. It works in a
/// JavaScript world of its own, where the page cannot have replaced the DOM's functions.
class Capture {
public:
    /// Fills in `rendering` step by step. `on_html` comes before the page is disturbed by a change
    /// of size. `on_end` comes last, and alone if the page cannot be read.
    Capture(const Session& session, const Options& options, Rendering& rendering,
            std::function<void()> on_html, std::function<void()> on_end);
    Capture(const Capture&) = delete;
    Capture& operator=(const Capture&) = delete;
    ~Capture() = default;

private:
    void read_html();
    void take_screenshot();
    void measure_overflow();
    /// Calls the function that `script` is, and passes on its value, or null.
    void run(std::string_view script, std::uint64_t argument,
             std::function<void(const Json&)> on_value) const;

    const Session& session_;
    const Options& options_;
    Rendering& rendering_;
    std::function<void()> on_html_;
    std::function<void()> on_end_;
    int world_ = 0;
};

}  // namespace amble::render
