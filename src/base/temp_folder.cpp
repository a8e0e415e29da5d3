#include "base/temp_folder.hpp"

#include <cerrno>
#include <cstdlib>

namespace amble {

TempFolder::TempFolder() {
    std::string name = std::filesystem::temp_directory_path() / "amble-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        throw Failure(system_error("make a temporary folder", errno));
    }
    path_ = name;
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

}  // namespace amble
