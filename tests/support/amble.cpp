#include "support/amble.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace amble::test {

Path Amble::binary() {
    return AMBLE_BINARY;
}

Finished Amble::expect(int status, Arguments arguments) const {
    const std::string typed = fmt::to_string(fmt::join(arguments, " "));
    Finished finished = run(std::move(arguments));
    if (finished.status != status) {
        throw std::runtime_error(fmt::format("`amble {}` exited with {}, not {}:\n{}", typed,
                                             finished.status, status, finished.err));
    }
    return finished;
}

std::unique_ptr<Process> Amble::start(Arguments arguments) const {
    arguments.insert(arguments.begin(), binary());
    arguments.insert(arguments.end(), {"--dir", workspace()});
    return launch(std::move(arguments));
}

Finished Amble::call(Arguments arguments) const {
    arguments.insert(arguments.begin(), binary());
    return launch(std::move(arguments))->wait();
}

Finished Amble::shell(const std::string& line) const {
    return launch({"bash", "-o", "pipefail", "-c", line})->wait();
}

Rows Amble::rows(const std::string& table, Arguments flags) const {
    flags.insert(flags.begin(), {"export", table});
    return parse_json_lines(expect(0, std::move(flags)).out);
}

void Amble::set_variable(const std::string& name, const std::string& value) {
    variables_.push_back(name + "=" + value);
}

std::unique_ptr<Process> Amble::launch(Arguments command) const {
    Arguments environment = {"AMBLE=" + binary().string(), "HOME=" + folder().string(),
                             "XDG_CONFIG_HOME=" + config_folder().parent_path().string(),
                             "XDG_STATE_HOME=" + state_folder().parent_path().string()};
    environment.insert(environment.end(), variables_.begin(), variables_.end());
    return std::make_unique<Process>(std::move(command), folder(), std::move(environment));
}

Rows parse_json_lines(std::string_view text) {
    Rows rows;
    for (const std::string_view line : split(text, "\n")) {
        rows.push_back(Json::parse(line));
    }
    return rows;
}

std::vector<Json> column(const Rows& rows, const std::string& field) {
    std::vector<Json> values;
    values.reserve(rows.size());
    for (const Json& row : rows) {
        values.push_back(row.at(field));
    }
    return values;
}

Json row_where(const Rows& rows, const std::string& field, const Json& value) {
    Rows found = rows;
    std::erase_if(found, [&](const Json& row) { return row.at(field) != value; });
    if (found.size() != 1) {
        throw std::runtime_error(fmt::format("{} rows have {} = {} in {}", found.size(), field,
                                             value.dump(), Json(rows).dump()));
    }
    return found.front();
}

}  // namespace amble::test
