#pragma once

#include <atomic>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "base/file.hpp"

namespace amble::test {

/// A DNS server on loopback. The root exists, names with "flaky" in them fail, and others that it
/// was not given do not exist.
class NameServer {
public:
    enum class Code : char { ok = 0, failure = 2, no_such_name = 3 };

    /// Each name with its IPv4 address.
    explicit NameServer(std::map<std::string, std::string> names = {});
    NameServer(const NameServer&) = delete;
    NameServer& operator=(const NameServer&) = delete;
    ~NameServer();

    /// For `--dns-server`.
    const std::string& address() const { return address_; }
    /// Unless it is `ok`, this is its answer to everything.
    void answer_all_with(Code code) { code_ = code; }

private:
    void serve() const;
    std::string reply_to(std::string_view query) const;

    std::map<std::string, std::string> names_;
    std::atomic<Code> code_ = Code::ok;
    Descriptor socket_;
    std::string address_;
    std::jthread thread_;
};

}  // namespace amble::test
