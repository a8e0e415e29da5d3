#include "engine/control/client.hpp"

#include <fmt/core.h>

#include "engine/control/saved_status.hpp"
#include "engine/control/socket.hpp"

namespace amble::control {
namespace {

constexpr Duration answer_timeout = 10s;
/// An audit that is stopped still writes its report.
constexpr Duration exit_timeout = 60s;

Result<Status> saved_status_in(const Path& folder) {
    try {
        const auto workspace = Workspace::open_to_read(folder);
        return load_status(*workspace);
    } catch (const Failure& failure) {
        return std::unexpected(failure.error());
    }
}

std::unexpected<Error> no_job_in(const Path& folder) {
    const std::string cause = fmt::format("no job is running in {}", folder.string());
    if (!Workspace::exists_at(folder)) {
        return bad_input(cause + ", which is not a workspace", "name the job's folder with --dir");
    }
    return cannot_do(cause, "to go on with it, run the command that started it again");
}

/// Nothing if no job is running.
Result<std::optional<Answer>> exchange(const Path& folder, const Order& order) {
    Result<Descriptor> socket = connect_to_job(folder);
    if (!socket) {
        return std::unexpected(socket.error());
    }
    if (!*socket || !send_line(*socket, to_line(order))) {
        return std::nullopt;
    }
    const std::optional<std::string> line = receive_line(*socket, answer_timeout);
    if (!line) {
        return cannot_do(fmt::format("the job in {} does not answer", folder.string()),
                         "if it is suspended (Ctrl-Z), it will obey once it goes on (`fg`)");
    }
    if (line->empty()) {
        return std::nullopt;  // It ended just now.
    }
    Result<Answer> answer = answer_from_line(*line);
    if (answer && order.verb == Order::Verb::stop && receive_line(*socket, exit_timeout)) {
        answer->status = saved_status_in(folder).value_or(answer->status);
    }
    if (!answer) {
        return std::unexpected(answer.error());
    }
    answer->status.workspace = folder;
    return std::move(*answer);
}

}  // namespace

Result<Answer> steer(const Path& workspace, const Order& order) {
    Result<std::optional<Answer>> answer = exchange(workspace, order);
    if (!answer) {
        return std::unexpected(answer.error());
    }
    if (!*answer) {
        return no_job_in(workspace);
    }
    return std::move(**answer);
}

Result<Status> read_status(const Path& workspace) {
    Result<std::optional<Answer>> answer = exchange(workspace, {});
    if (!answer) {
        return std::unexpected(answer.error());
    }
    if (*answer) {
        return std::move((*answer)->status);
    }
    return Workspace::exists_at(workspace) ? saved_status_in(workspace) : no_job_in(workspace);
}

}  // namespace amble::control
