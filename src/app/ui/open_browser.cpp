#include "app/ui/open_browser.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <cstdlib>

#include "base/markup/escape.hpp"
#include "base/process/child.hpp"

namespace amble::ui {

bool has_desktop() {
    return secure_getenv("DISPLAY") != nullptr || secure_getenv("WAYLAND_DISPLAY") != nullptr;
}

void open_browser(std::string_view url, const TempFolder& folder) {
    const Path page = folder.path() / "amble.html";
    replace_file(page, fmt::format("<!doctype html><meta charset=\"utf-8\"><title>amble</title>\n"
                                   "<meta http-equiv=\"refresh\" content=\"0; url={0}\">\n"
                                   "<a href=\"{0}\">Open amble</a>\n",
                                   escape_markup(url)));
    const File nowhere = or_throw(File::open("/dev/null", O_WRONLY));
    const process::Child opener({.arguments = {page}, .program = "xdg-open", .is_detached = true},
                                nowhere.descriptor(), nowhere.descriptor());
}

}  // namespace amble::ui
