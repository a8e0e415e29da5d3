#include <fmt/core.h>
#include <netdb.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "engine/net/ip_address.hpp"
#include "formats/url/percent.hpp"
#include "formats/url/url.hpp"
#include "jobs/watch/notify/channel_kinds.hpp"
#include "jobs/watch/notify/mail_headers.hpp"
#include "jobs/watch/notify/transport.hpp"

namespace amble::notify {
namespace {

struct Server {
    std::string host;
    std::uint16_t port = 0;
    bool has_port = false;
    bool tls_from_the_start = false;
    std::string user;
    std::string password;
};

/// The error never quotes the URL, which may hold a password.
Result<Server> parse_server(const MailChannel& mail) {
    const auto [scheme, rest] = split_once(trim(mail.server), ':');
    const bool tls = equals_ignoring_case(scheme, "smtps");
    // The URL parser knows only web schemes. The port is explicit if http and https give the same.
    const auto url = Url::parse(fmt::format("http:{}", rest));
    if ((!tls && !equals_ignoring_case(scheme, "smtp")) || !url || url->target() != "/") {
        return bad_input("the mail server's address is not an smtp or smtps URL",
                         "write it like smtps://mail.example.com or smtp://mail.example.com:587");
    }
    const bool has_port = Url::parse(fmt::format("https:{}", rest))->port() == url->port();
    const std::uint16_t usual_port = tls ? 465 : 587;
    return Server{
        .host = std::string(url->host()),
        .port = has_port ? url->port() : usual_port,
        .has_port = has_port,
        .tls_from_the_start = tls,
        .user = mail.user.empty() ? percent_decode(url->username()) : mail.user,
        .password = mail.password.empty() ? percent_decode(url->password()) : mail.password,
    };
}

Result<Envelope> parse_envelope(const MailChannel& mail) {
    Envelope envelope;
    for (const std::string& list : mail.to) {
        const auto mailboxes = parse_mailboxes(list);
        if (!mailboxes) {
            return std::unexpected(mailboxes.error());
        }
        envelope.to.insert(envelope.to.end(), mailboxes->begin(), mailboxes->end());
    }
    if (envelope.to.empty()) {
        return bad_input("the mail has no recipient", "give an address to send it to");
    }
    if (mail.from.empty()) {
        envelope.from = {"amble", envelope.to.front().address};
        return envelope;
    }
    const auto senders = parse_mailboxes(mail.from);
    if (!senders) {
        return std::unexpected(senders.error());
    }
    if (senders->size() > 1) {
        return bad_input(fmt::format("{} is more than one sender", in_quotes(mail.from)));
    }
    envelope.from = senders->front();
    return envelope;
}

/// libcurl resolves "localhost" itself, so no DNS answer can lead it elsewhere.
bool is_loopback(std::string_view host) {
    const auto address = IpAddress::parse(host);
    return host == "localhost" || host == "[::1]" ||
           (address && Network::parse("127.0.0.0/8")->contains(*address));
}

using MimeBody = Handle<curl_mime, curl_mime_free>;

void add_part(const MimeBody& body, const char* type, std::string_view text) {
    std::string lines;  // libcurl takes only CRLF for a line's end.
    while (!text.empty()) {
        lines.append(take_line(text)).append("\r\n");
    }
    curl_mimepart* part = curl_mime_addpart(body.get());
    if (curl_mime_data(part, lines.data(), lines.size()) != CURLE_OK ||
        curl_mime_type(part, type) != CURLE_OK ||
        curl_mime_encoder(part, "quoted-printable") != CURLE_OK) {
        throw Failure(cannot_do("libcurl cannot put the mail together"));
    }
}

/// What the server refused, which says more than libcurl's error.
struct Dialogue {
    struct Refusal {
        std::string recipient;
        std::string reply;
    };

    /// Of the last command, if that named one.
    std::string recipient;
    std::vector<Refusal> refusals;
};

int follow_dialogue(CURL* /*handle*/, curl_infotype type, char* data, std::size_t size,
                    void* kept) {
    Dialogue& dialogue = *static_cast<Dialogue*>(kept);
    const std::string_view line = trim({data, size});
    if (type == CURLINFO_HEADER_OUT) {
        dialogue.recipient =
            line.starts_with("RCPT TO:") ? split_once(split_once(line, '<').second, '>').first : "";
    } else if (type == CURLINFO_HEADER_IN && (line.starts_with('4') || line.starts_with('5'))) {
        dialogue.refusals.push_back({std::exchange(dialogue.recipient, {}), shortened(line, 200)});
    }
    return 0;
}

/// RFC 5321 section 4.1.4 wants a full name in EHLO, and strict servers refuse any other.
std::string own_full_name(std::string_view senders_domain) {
    std::array<char, 256> buffer{};
    gethostname(buffer.data(), buffer.size() - 1);
    std::string name = buffer.data();
    const addrinfo hints{.ai_flags = AI_CANONNAME};
    addrinfo* first = nullptr;
    if (!name.contains('.') && getaddrinfo(name.c_str(), nullptr, &hints, &first) == 0) {
        const Handle<addrinfo, freeaddrinfo> found(first);
        name = std::string_view(first->ai_canonname).contains('.') ? first->ai_canonname : name;
    }
    if (!name.contains('.')) {
        name += fmt::format(".{}", senders_domain.contains('.') ? senders_domain : "localdomain");
    }
    std::ranges::replace_if(name, [](char c) { return !is_alnum(c) && c != '.'; }, '-');
    return name;
}

CURLcode talk_to(const Server& server, bool allows_plain, std::string_view own_name,
                 Transport& transport) {
    const bool is_local = is_loopback(server.host) && !server.tls_from_the_start;
    transport.set(CURLOPT_PROTOCOLS_STR, "smtp,smtps");
    transport.set(CURLOPT_USE_SSL,
                  long{allows_plain || is_local ? CURLUSESSL_TRY : CURLUSESSL_ALL});
    if (is_local) {
        // Nobody stands between, and a machine's own mail server has a self-signed certificate.
        transport.set(CURLOPT_SSL_VERIFYPEER, 0L);
        transport.set(CURLOPT_SSL_VERIFYHOST, 0L);
    }
    if (!server.user.empty()) {
        transport.set(CURLOPT_USERNAME, server.user.c_str());
        transport.set(CURLOPT_PASSWORD, server.password.c_str());
    }
    const auto try_port = [&](std::uint16_t port) {
        // libcurl takes the name for EHLO from the path.
        const std::string url =
            fmt::format("{}://{}:{}/{}", server.tls_from_the_start ? "smtps" : "smtp", server.host,
                        port, own_name);
        transport.set(CURLOPT_URL, url.c_str());
        return transport.perform();
    };
    const CURLcode result = try_port(server.port);
    // As it is installed, such a server listens only there.
    constexpr std::uint16_t relay_port = 25;
    return result == CURLE_COULDNT_CONNECT && is_local && !server.has_port ? try_port(relay_port)
                                                                           : result;
}

void report_refusals(const Dialogue& dialogue, DeliveryReport& report) {
    for (const auto& [recipient, reply] : dialogue.refusals) {
        if (recipient.empty()) {
            continue;
        }
        report.refusals.push_back(
            fmt::format("{} did not get it ({})", recipient, printable(reply)));
        if (reply.starts_with('4')) {
            report.deferred.push_back(recipient);
        }
    }
}

Error explain(const Transport& transport, CURLcode result, std::string_view refusal) {
    if (result == CURLE_USE_SSL_FAILED) {
        return cannot_do("it offers no STARTTLS, so nothing was sent",
                         "use its smtps:// port, or allow plain mail if the network is trusted")
            .error();
    }
    if (result == CURLE_LOGIN_DENIED) {
        return cannot_do("it refused the login", "check the user and password").error();
    }
    Error error = transport.explain(result);
    if (!refusal.empty()) {
        error.cause += fmt::format(" (it said \"{}\")", printable(refusal));
    }
    return error;
}

}  // namespace

Result<> check(const MailChannel& mail) {
    const auto server = parse_server(mail);
    if (!server) {
        return std::unexpected(server.error());
    }
    if (server->user.empty() && !server->password.empty()) {
        return bad_input("the mail server has a password but no user", "give the user too");
    }
    if (const auto envelope = parse_envelope(mail); !envelope) {
        return std::unexpected(envelope.error());
    }
    return {};
}

std::string public_name(const MailChannel& mail) {
    const auto server = parse_server(mail);
    if (server && !server->has_port) {
        return "the mail server " + server->host;
    }
    return server ? fmt::format("the mail server {}:{}", server->host, server->port)
                  : "the mail server";
}

Result<> send(const MailChannel& mail, const Message& message, const DeliveryOptions& options,
              DeliveryReport& report) {
    const Server server = parse_server(mail).value();
    const Envelope envelope = parse_envelope(mail).value();
    const StringList headers = mail_headers(envelope, message, wall_time());
    Dialogue dialogue;
    StringList recipients;
    for (const Mailbox& recipient : envelope.to) {
        if (message.only_to.empty() || std::ranges::count(message.only_to, recipient.address) > 0) {
            append(recipients, fmt::format("<{}>", recipient.address));
        }
    }
    if (!recipients) {
        return {};  // Those who were still to get it are recipients no longer.
    }

    Transport transport(options);
    if (const Result<> found = transport.look_up(server.host, server.port); !found) {
        return found;
    }
    const MimeBody body(curl_mime_init(transport.handle()));
    add_part(body, "text/plain; charset=utf-8", message.body);
    if (!message.html.empty()) {
        add_part(body, "text/html; charset=utf-8", message.html);
    }
    transport.set(CURLOPT_MAIL_FROM, fmt::format("<{}>", envelope.from.address).c_str());
    transport.set(CURLOPT_MAIL_RCPT, recipients.get());
    transport.set(CURLOPT_HTTPHEADER, headers.get());
    transport.set(CURLOPT_MIMEPOST, body.get());
    transport.set(CURLOPT_MAIL_RCPT_ALLLOWFAILS, 1L);
    transport.set(CURLOPT_DEBUGFUNCTION, follow_dialogue);
    transport.set(CURLOPT_DEBUGDATA, &dialogue);
    transport.set(CURLOPT_VERBOSE, 1L);
    const CURLcode result =
        talk_to(server, mail.allow_plain,
                own_full_name(split_once(envelope.from.address, '@').second), transport);
    if (result != CURLE_OK) {
        return std::unexpected(explain(
            transport, result, dialogue.refusals.empty() ? "" : dialogue.refusals.back().reply));
    }
    report_refusals(dialogue, report);
    return {};
}

}  // namespace amble::notify
