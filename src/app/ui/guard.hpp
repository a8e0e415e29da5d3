#pragma once

#include <string>

#include "base/serve/local_server.hpp"

namespace amble::ui {

/// 192 random bits, in hex.
std::string random_secret();

/// Decides who may use the app. There is no cookie, since a browser would send one to every other
/// server on this machine too.
class Guard {
public:
    enum class Verdict {
        admitted,
        /// It was sent to another name, as after DNS rebinding, or by another site's page.
        foreign,
        no_token,
    };

    explicit Guard(int port) : port_(port), token_(random_secret()) {}

    const std::string& token() const { return token_; }
    Verdict judge(const serve::Request& request) const;

    /// An address that opens this one file of this one job without the token, for a plain link.
    std::string link_to(std::string_view path, std::string_view job) const;

private:
    std::string pass_for(std::string_view path, std::string_view job) const;
    bool is_foreign(const serve::Request& request) const;

    int port_;
    std::string token_;
};

}  // namespace amble::ui
