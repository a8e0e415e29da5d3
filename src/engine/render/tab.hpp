#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/render/session.hpp"
#include "engine/render/visit.hpp"

namespace amble::render {

/// A tab in a browser context of its own, so with its own process, cookies and storage. Between
/// pages it is emptied, so that each is rendered as for a first visit.
class Tab {
public:
    enum class State {
        opening,
        free,
        busy,
        leaving,
        cleaning,
        retired,         ///< Crashed, hung or used for too many pages. To be closed.
        failed_to_open,  ///< The browser failed to open it, so the browser must be restarted.
    };

    /// Destroy a tab that is `opening` only together with `devtools`.
    Tab(const Context& context, DevTools& devtools);
    Tab(const Tab&) = delete;
    Tab& operator=(const Tab&) = delete;
    ~Tab();

    State state() const { return state_; }
    const std::string& session_id() const { return session_.id; }

    void handle(const DevTools::Event& event);

    /// The tab must be `free`, and `document` must last until its rendering is taken.
    void show(const Document& document);
    /// Returns the rendering once the page is done. The tab then prepares for the next page.
    std::optional<Rendering> take_rendering();

private:
    void create_target();
    void attach();
    void prepare();
    void dress_for(const Document& document);
    void install_scripts(const Experiment* experiment);
    void leave_page();
    void clean();
    void enable_scripts();
    /// Makes an essential call. `next` gets its result; if it fails, the tab is marked as broken.
    void step(std::string_view method, const Json& params, std::function<void(const Json&)> next);
    void enter(State state);
    void mark_broken();

    const Context& context_;
    Session session_;
    std::string browser_context_;
    State state_ = State::opening;
    EventLoop::Timer watchdog_;

    std::string browser_version_;
    /// What the tab is set up for.
    bool is_phone_ = false;
    const Experiment* experiment_ = nullptr;
    std::vector<std::string> script_ids_;

    std::optional<Visit> visit_;
    std::string origin_;
    int pages_ = 0;
    bool broken_ = false;
};

}  // namespace amble::render
