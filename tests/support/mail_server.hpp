#pragma once

#include <nlohmann/json.hpp>

#include "base/text.hpp"
#include "support/certificate.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace amble::test {

/// A real SMTP server on loopback. smtp_server.py describes its modes.
class MailServer {
public:
    MailServer(const std::string& mode, int port)
        : process_({"/usr/bin/python3", in_checkout("tests/support/smtp_server.py"), mode,
                    std::to_string(port), certificate_.pem(), certificate_.key()}) {
        wait_until([&] { return is_listening(port); });
    }

    Path certificate() const { return certificate_.pem(); }

    std::vector<nlohmann::json> mails() const {
        const std::string log = process_.err();
        std::vector<nlohmann::json> mails;
        for (const std::string_view line : split(log, "\n")) {
            mails.push_back(nlohmann::json::parse(line));
        }
        return mails;
    }

private:
    Certificate certificate_;
    Process process_;
};

}  // namespace amble::test
