#pragma once

#include <memory>
#include <optional>

#include "engine/render/rendering.hpp"
#include "engine/render/script_errors.hpp"
#include "engine/render/session.hpp"
#include "engine/render/tracer.hpp"
#include "engine/render/traffic.hpp"

namespace amble::render {

/// Renders one document in a tab: it loads the page, waits for it to settle, and reads its
/// HTML, then a screenshot, then its width on a phone. For an experiment it takes the trace, and
/// asks the questions.
///
/// A page has settled once it has loaded, the fetcher has none of its requests, and it has been
/// quiet for a moment: no request ended, the DOM did not change, no short timer is set. Some pages
/// are never quiet, so the wait for quiet ends a few seconds after the last request.
class Visit {
public:
    /// `document` must outlive the visit.
    Visit(const Context& context, const Session& session, const Document& document);
    Visit(const Visit&) = delete;
    Visit& operator=(const Visit&) = delete;
    ~Visit();

    void handle(const DevTools::Event& event);
    /// Ends the visit with what it has.
    void give_up(Ending ending);

    bool is_over() const { return stage_ == Stage::over; }
    /// Whether the page stayed responsive to the end, so that its tab can be reused.
    bool ended_well() const { return ended_well_; }
    Rendering take_rendering() { return std::move(rendering_); }

private:
    enum class Stage {
        requesting,  ///< The browser has yet to ask for the document.
        committing,  ///< It has the document, and has yet to show it.
        loading,
        reading,
        measuring,  ///< The HTML is in hand.
        over,
    };

    void navigate();
    void intercept(const Json& paused);
    void note_commit(const Json& frame);
    void await_first_frame();
    void note_navigation(std::string_view target, std::string_view reason);

    void tick();
    void probe();
    void consider(std::string_view page_state);
    void scroll();
    void read(Ending ending);
    void read_html();
    void begin_measuring();
    void ask_next_question();
    void end_well();
    void take_screenshot();
    void measure_overflow();
    void run(std::string_view script, std::string_view arguments,
             std::function<void(const Json&)> on_value) const;
    void evaluate(std::string_view expression, std::function<void(const Json&)> on_value) const;
    void stop_listening();
    Duration time_allowed() const;
    Time deadline() const;
    Duration grace() const;

    const Context& context_;
    const Session& session_;
    const Document& document_;
    bool is_inert_;

    Stage stage_ = Stage::requesting;
    bool ended_well_ = false;
    Rendering rendering_;
    /// Null once the HTML is in hand.
    std::shared_ptr<Traffic> traffic_;
    ErrorLog errors_;
    std::optional<Tracer> tracer_;
    /// The JavaScript world in which the page is read.
    int world_ = 0;

    EventLoop::Timer timer_;
    Time started_;
    Duration held_before_;
    /// How often the page has been scrolled to its end.
    int scrolls_ = 0;
    /// When the page was first seen to have loaded, since it was last scrolled.
    std::optional<Time> loaded_;
    /// When the probe that is still unanswered was sent.
    std::optional<Time> probed_;
};

}  // namespace amble::render
