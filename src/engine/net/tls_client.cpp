#include "engine/net/tls_client.hpp"

#include <curl/curl.h>
#include <openssl/err.h>

#include <algorithm>

namespace amble {
namespace {

/// For how long the authorities that were read, and a chain that was verified, are relied on.
constexpr Duration trust_lifetime = 24h;

using SharedConnection = std::shared_ptr<TlsConnection>;

/// libcurl makes a context for each connection, so the context can own what we know of it.
int connection_index() {
    static const int index = SSL_CTX_get_ex_new_index(
        0, nullptr, nullptr, nullptr, [](void*, void* own, CRYPTO_EX_DATA*, int, long, void*) {
            std::default_delete<SharedConnection>()(static_cast<SharedConnection*>(own));
        });
    return index;
}

/// libcurl turns TLS 1.2's tickets off, and most servers resume in no other way.
bool system_allows_tickets() {
    static const bool allows = [] {
        const Handle<SSL_CTX, SSL_CTX_free> plain(SSL_CTX_new(TLS_client_method()));
        return plain && (SSL_CTX_get_options(plain.get()) & SSL_OP_NO_TICKET) == 0;
    }();
    return allows;
}

void free_list(STACK_OF(X509) * list) {
    sk_X509_free(list);
}

Time first_expiry(const STACK_OF(X509) * chain) {
    Time first = Time::max();
    for (int i = 0; i < sk_X509_num(chain); ++i) {
        first = std::min(first, expiry_of(*sk_X509_value(chain, i)).value_or(Time()));
    }
    return first;
}

/// How many of the chain that was built are of `fetched`, and were not sent as well.
int count_fetched(const STACK_OF(X509) * chain, const std::vector<Certificate>& fetched) {
    int count = 0;
    for (int i = 0; i < sk_X509_num(chain); ++i) {
        count += static_cast<int>(
            std::ranges::count(fetched, sk_X509_value(chain, i), &Certificate::get));
    }
    return count;
}

bool lacks_issuer(int error) {
    return error == X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY ||
           error == X509_V_ERR_UNABLE_TO_VERIFY_LEAF_SIGNATURE;
}

}  // namespace

const char* system_ca_file() {
    return curl_version_info(CURLVERSION_NOW)->cainfo;
}

SharedConnection TlsConnection::of(const SSL& ssl) {
    const void* own = SSL_CTX_get_ex_data(SSL_get_SSL_CTX(&ssl), connection_index());
    return own ? *static_cast<const SharedConnection*>(own) : nullptr;
}

SharedConnection TlsClient::adopt(SSL_CTX& context, const HttpRequest& request) {
    auto connection =
        std::make_shared<TlsConnection>(this, request.url.origin() + " " + request.ca_file);
    if (!trust(context, request.ca_file) ||
        SSL_CTX_set_ex_data(&context, connection_index(),
                            std::make_unique<SharedConnection>(connection).release()) != 1) {
        return nullptr;
    }
    SSL_CTX_set_cert_verify_callback(
        &context,
        [](X509_STORE_CTX* check, void* own) {
            auto* checked = static_cast<TlsConnection*>(own);
            return checked->client->verify(check, *checked) ? 1 : 0;
        },
        connection.get());
    SSL_CTX_set_info_callback(&context, on_progress);
    SSL_CTX_sess_set_new_cb(&context, on_new_session);
    if (system_allows_tickets()) {
        SSL_CTX_clear_options(&context, SSL_OP_NO_TICKET);
    }
    return connection;
}

bool TlsClient::trust(SSL_CTX& context, const std::string& ca_file) {
    const std::scoped_lock lock(mutex_);
    auto& [store, read_at] = authorities_[ca_file];
    if (const Time now = wall_time(); !store || now - read_at > trust_lifetime) {
        read_at = now;
        store.reset(X509_STORE_new());
        const char* file = ca_file.empty() ? system_ca_file() : ca_file.c_str();
        if (!store || X509_STORE_load_file(store.get(), file) != 1) {
            store.reset();
            ERR_clear_error();
            return false;
        }
        // As libcurl has it: an intermediate in the file is trusted without its root.
        X509_STORE_set_flags(store.get(), X509_V_FLAG_TRUSTED_FIRST | X509_V_FLAG_PARTIAL_CHAIN);
    }
    return SSL_CTX_set1_verify_cert_store(&context, store.get()) == 1;
}

/// OpenSSL's own verification, with the fetched intermediates after those that the server sent.
bool TlsClient::verify(X509_STORE_CTX* check, TlsConnection& connection) {
    STACK_OF(X509)* sent = X509_STORE_CTX_get0_untrusted(check);
    std::unique_lock lock(mutex_);
    const std::vector<Certificate> fetched = intermediates_.to_complete(sent);
    lock.unlock();
    const Handle<STACK_OF(X509), free_list> offered(sk_X509_dup(sent));
    for (const Certificate& one : fetched) {
        sk_X509_push(offered.get(), one.get());
    }
    X509_STORE_CTX_set0_untrusted(check, offered.get());
    const bool holds = X509_verify_cert(check) == 1;
    X509_STORE_CTX_set0_untrusted(check, sent);

    const STACK_OF(X509)* chain = X509_STORE_CTX_get0_chain(check);
    const int missing = count_fetched(chain, fetched);
    if (holds) {
        connection.verification = {std::min(first_expiry(chain), wall_time() + trust_lifetime),
                                   missing > 0};
    } else if (lacks_issuer(X509_STORE_CTX_get_error(check)) && sk_X509_num(chain) > 0 &&
               missing < Intermediates::most_missing) {
        lock.lock();
        connection.issuer_url =
            intermediates_.url_to_fetch(*sk_X509_value(chain, sk_X509_num(chain) - 1));
    }
    return holds;
}

/// libcurl shows us the context before the connection is made from it, so this is the one moment
/// at which a session can be offered.
void TlsClient::on_progress(const SSL* ssl, int where, int /*value*/) {
    if (where != SSL_CB_HANDSHAKE_START || SSL_get_session(ssl)) {
        return;
    }
    const SharedConnection connection = TlsConnection::of(*ssl);
    TlsSession kept;
    {
        const std::scoped_lock lock(connection->client->mutex_);
        const TlsSession* found =
            connection->client->sessions_.find(connection->session_key, wall_time());
        if (!found) {
            return;
        }
        kept = *found;
    }
    const auto* bytes = reinterpret_cast<const unsigned char*>(kept.serialised.data());
    if (const Handle<SSL_SESSION, SSL_SESSION_free> session{
            d2i_SSL_SESSION(nullptr, &bytes, static_cast<long>(kept.serialised.size()))}) {
        connection->verification = kept.verification;
        // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): only this callback's view is
        // const.
        SSL_set_session(const_cast<SSL*>(ssl), session.get());
    }
}

/// A session is kept serialised, since it would otherwise hold its whole chain, parsed.
int TlsClient::on_new_session(SSL* ssl, SSL_SESSION* session) {
    const SharedConnection connection = TlsConnection::of(*ssl);
    if (const int size = i2d_SSL_SESSION(session, nullptr); size > 0) {
        TlsSession kept{std::string(static_cast<std::size_t>(size), '\0'),
                        connection->verification};
        auto* end = reinterpret_cast<unsigned char*>(kept.serialised.data());
        i2d_SSL_SESSION(session, &end);
        const std::scoped_lock lock(connection->client->mutex_);
        connection->client->sessions_.put(connection->session_key, std::move(kept), wall_time());
    }
    return 0;  // We keep no reference.
}

void TlsClient::forget_session(const TlsConnection& connection) {
    const std::scoped_lock lock(mutex_);
    sessions_.forget(connection.session_key);
}

bool TlsClient::add_intermediate(std::string_view url, std::string_view body) {
    const std::scoped_lock lock(mutex_);
    return intermediates_.add(url, body);
}

}  // namespace amble
