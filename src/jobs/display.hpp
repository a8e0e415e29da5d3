#pragma once

#include <deque>
#include <string>

#include "engine/loop/observer.hpp"

namespace amble {

/// Shows a run on stderr: two lines that change in place on a terminal, else a line now and then.
class Display final : public Observer {
public:
    explicit Display(bool is_quiet);
    Display(const Display&) = delete;
    Display& operator=(const Display&) = delete;
    ~Display() override;

    void progress(const Progress& progress) override;
    void warn(std::string_view message) override;
    /// Takes the live lines off the screen, so that something else can be printed.
    void clear();

private:
    struct Sample {
        Duration elapsed;
        std::uint64_t done;
    };

    /// Pages a second, lately.
    double measure_rate(const Progress& progress);
    void draw(const std::string& counts, const std::string& activity);

    bool is_quiet_;
    bool is_live_;
    bool is_drawn_ = false;
    int warnings_ = 0;
    Duration next_line_at_ = 5s;
    std::deque<Sample> samples_;
};

}  // namespace amble
