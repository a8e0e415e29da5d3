#pragma once

#include "support/process.hpp"

namespace amble::test {

/// A network namespace with two cables to the test's own: one to the database, and one to the web.
class Network {
public:
    enum class Cable { database, web };
    static constexpr std::string_view database_address = "10.1.0.1";
    /// Servers of the test may listen on any address that begins so.
    static constexpr std::string_view web_addresses = "10.2.0.";

    /// Gives the test's namespace those addresses. Call it first.
    static void make_addresses();

    /// `number` must differ from every other's.
    explicit Network(int number);
    Network(const Network&) = delete;
    Network& operator=(const Network&) = delete;
    ~Network();

    /// Runs the command that follows it in the namespace.
    Arguments launcher() const { return {"nsenter", "--net=/proc/" + pid_ + "/ns/net"}; }
    /// Packets are lost, and neither end is told.
    void cut(Cable cable) const;
    void mend(Cable cable) const;

private:
    int number_of(Cable cable) const { return (2 * number_) + static_cast<int>(cable); }

    int number_;
    Process recorder_{{"unshare", "--net", "sh", "-c", "echo $$; exec sleep infinity"}};
    std::string pid_;
};

}  // namespace amble::test
