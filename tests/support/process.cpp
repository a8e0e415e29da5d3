#include "support/process.hpp"

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

namespace amble::test {
namespace {

std::vector<char*> pointers_to(Arguments& strings) {
    std::vector<char*> pointers;
    for (std::string& text : strings) {
        pointers.push_back(text.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

}  // namespace

Process::Process(Arguments command, const Path& folder, Arguments environment) {
    // env(1) sets the folder and variables, so the child has little to do between fork and exec.
    environment.insert(environment.begin(),
                       {"/usr/bin/env", "--default-signal", "--chdir", folder});
    command.insert(command.begin(), environment.begin(), environment.end());
    const std::vector<char*> arguments = pointers_to(command);
    const File in = or_throw(File::open("/dev/null", O_RDONLY));
    const File out = or_throw(File::open(output_.path() / "out", O_WRONLY | O_CREAT));
    const File err = or_throw(File::open(output_.path() / "err", O_WRONLY | O_CREAT));
    pid_ = fork();
    if (pid_ < 0) {
        throw Failure(system_error("start a program", errno));
    }
    if (pid_ == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(in.descriptor(), STDIN_FILENO);
        dup2(out.descriptor(), STDOUT_FILENO);
        dup2(err.descriptor(), STDERR_FILENO);
        execv(arguments.front(), arguments.data());
        _exit(127);
    }
}

Process::~Process() {
    if (pid_ > 0) {
        signal(SIGKILL);
        waitpid(pid_, nullptr, 0);
    }
}

void Process::signal(int number) const {
    if (pid_ > 0) {
        kill(pid_, number);
    }
}

Finished Process::wait() {
    int status = 0;
    waitpid(std::exchange(pid_, 0), &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
            or_throw(read_file(output_.path() / "out")), err()};
}

std::string Process::out() const {
    return or_throw(read_file(output_.path() / "out"));
}

std::string Process::err() const {
    return or_throw(read_file(output_.path() / "err"));
}

void wait_until(const std::function<bool()>& condition) {
    const Clock clock;
    for (const Time deadline = clock.now() + 1min; !condition();) {
        if (clock.now() > deadline) {
            throw std::runtime_error("what the test waited for never happened");
        }
        std::this_thread::sleep_for(10ms);
    }
}

bool is_listening(int port) {
    const Descriptor probe(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const sockaddr_in address{
        AF_INET, htons(static_cast<in_port_t>(port)), {htonl(INADDR_LOOPBACK)}};
    return probe &&
           connect(probe.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

}  // namespace amble::test
