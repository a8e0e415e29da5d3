#pragma once

#include <optional>
#include <string>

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
        spent,     ///< Crashed, hung or long in use. To be closed.
        unopened,  ///< The browser would not open it, so the browser is of no more use.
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
    /// Once the page is done. The tab then gets ready for the next.
    std::optional<Rendering> take_rendering();

private:
    void create_target();
    void attach();
    void prepare();
    void leave_page();
    void clean();
    void enable_scripts();
    /// Makes a call that the tab cannot do without. `next` gets its result, unless it failed.
    void step(std::string_view method, const Json& params, std::function<void(const Json&)> next);
    void enter(State state);
    void break_down();

    const Context& context_;
    Session session_;
    std::string browser_context_;
    State state_ = State::opening;
    EventLoop::Timer watchdog_;

    std::optional<Visit> visit_;
    std::string origin_;
    int pages_ = 0;
    bool broken_ = false;
};

}  // namespace amble::render
