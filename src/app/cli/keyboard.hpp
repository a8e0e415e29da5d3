#pragma once

#include <functional>
#include <thread>

namespace amble::cli {

/// Reports each key that is pressed, for as long as stdin is a terminal that has this process in
/// the foreground. Keys are not echoed meanwhile. `pressed` is called on another thread.
class Keyboard {
public:
    explicit Keyboard(std::function<void()> pressed);

private:
    std::jthread thread_;
};

/// Undoes what a `Keyboard` did to the terminal. A signal handler may call it.
void restore_terminal();

}  // namespace amble::cli
