#include "cluster/worker/contract/either_store.hpp"

#include <fmt/format.h>

namespace amble::test {

EitherStore::EitherStore() {
    if (GetParam() == StoreKind::postgresql) {
        postgres_.emplace();
    }
}

Arguments EitherStore::with_store(Arguments arguments) const {
    arguments.emplace_back(postgres_ ? "--cluster" : "--dir");
    arguments.push_back(postgres_ ? postgres_->url() : amble.workspace().string());
    return arguments;
}

std::unique_ptr<Process> EitherStore::start(Arguments arguments) {
    const Path own = amble.folder() / fmt::format("run{}", ++runs_);
    arguments = with_store(std::move(arguments));
    arguments.insert(arguments.begin(), Amble::binary());
    if (postgres_) {
        arguments.insert(arguments.end(), {"--dir", own / "work.amble", "--lease", "5s"});
    }
    return std::make_unique<Process>(
        std::move(arguments), amble.folder(),
        Arguments{fmt::format("XDG_CONFIG_HOME={}", amble.config_folder().parent_path().string()),
                  fmt::format("XDG_STATE_HOME={}", own.string())});
}

Finished EitherStore::run(Arguments arguments, int status) {
    Finished finished = start(std::move(arguments))->wait();
    if (finished.status != status) {
        throw std::runtime_error(
            fmt::format("it exited with {}: {}", finished.status, finished.err));
    }
    return finished;
}

Rows EitherStore::rows(const std::string& table, Arguments flags) const {
    flags.insert(flags.begin(), {"export", table});
    const Finished finished = amble.call(with_store(std::move(flags)));
    if (finished.status != 0) {
        throw std::runtime_error(finished.err);
    }
    return parse_json_lines(finished.out);
}

}  // namespace amble::test
