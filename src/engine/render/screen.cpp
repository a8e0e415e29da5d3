#include "engine/render/screen.hpp"

#include <nlohmann/json.hpp>

namespace amble::render {

void emulate(const Session& session, Screen screen, Viewport viewport) {
    constexpr int tall_height = 10'000;
    session.call("Emulation.setDeviceMetricsOverride",
                 {{"width", screen.width},
                  {"height", viewport == Viewport::tall ? tall_height : screen.height},
                  {"screenWidth", screen.width},
                  {"screenHeight", screen.height},
                  {"deviceScaleFactor", 1},
                  {"mobile", screen.is_phone},
                  {"dontSetVisibleSize", true}});
}

}  // namespace amble::render
