#include "engine/net/intermediates.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs7.h>
#include <openssl/x509v3.h>

#include "base/bytes.hpp"
#include "formats/url/url.hpp"

namespace amble {
namespace {

/// The web has a few hundred in use.
constexpr std::size_t most_issuer_urls = 500;
constexpr std::size_t most_certificates_a_url = 8;
constexpr Bytes largest_issuer_file = kibibytes(64);

Certificate share(X509* certificate) {
    X509_up_ref(certificate);
    return Certificate(certificate);
}

std::vector<Certificate> certificates_in(std::string_view body) {
    const auto reader = [body] {
        return Handle<BIO, BIO_free>(BIO_new_mem_buf(body.data(), static_cast<int>(body.size())));
    };
    std::vector<Certificate> found;
    if (Certificate one{d2i_X509_bio(reader().get(), nullptr)}) {
        found.push_back(std::move(one));
    } else if (const Handle<PKCS7, PKCS7_free> bag{d2i_PKCS7_bio(reader().get(), nullptr)}) {
        const bool has_some = PKCS7_type_is_signed(bag) && bag->d.sign;
        for (int i = 0; has_some && i < sk_X509_num(bag->d.sign->cert); ++i) {
            found.push_back(share(sk_X509_value(bag->d.sign->cert, i)));
        }
    } else {
        // OpenSSL would ask the terminal for the passphrase of an encrypted block.
        const auto no_passphrase = [](char*, int, int, void*) { return -1; };
        const auto text = reader();
        while (Certificate next{PEM_read_bio_X509(text.get(), nullptr, no_passphrase, nullptr)}) {
            found.push_back(std::move(next));
        }
    }
    ERR_clear_error();
    return found;
}

/// The first that is http or https. A company's own authority often names an LDAP server too.
std::string issuer_url_of(const X509& certificate) {
    const Handle<AUTHORITY_INFO_ACCESS, AUTHORITY_INFO_ACCESS_free> places(
        static_cast<AUTHORITY_INFO_ACCESS*>(
            X509_get_ext_d2i(&certificate, NID_info_access, nullptr, nullptr)));
    for (int i = 0; i < sk_ACCESS_DESCRIPTION_num(places.get()); ++i) {
        const ACCESS_DESCRIPTION* place = sk_ACCESS_DESCRIPTION_value(places.get(), i);
        if (OBJ_obj2nid(place->method) != NID_ad_ca_issuers || place->location->type != GEN_URI) {
            continue;
        }
        const ASN1_STRING* text = place->location->d.uniformResourceIdentifier;
        if (auto url = Url::parse({reinterpret_cast<const char*>(ASN1_STRING_get0_data(text)),
                                   static_cast<std::size_t>(ASN1_STRING_length(text))})) {
            return std::move(*url).without_credentials().href();
        }
    }
    return {};
}

}  // namespace

bool Intermediates::add(std::string_view url, std::string_view body) {
    if (body.empty() || size_of(body) > largest_issuer_file) {
        return false;
    }
    std::vector<Certificate> found = certificates_in(body);
    if (found.empty() || (by_url_.size() >= most_issuer_urls && !by_url_.contains(url))) {
        return false;
    }
    found.resize(std::min(found.size(), most_certificates_a_url));
    by_url_.insert_or_assign(std::string(url), std::move(found));
    return true;
}

std::vector<Certificate> Intermediates::to_complete(const STACK_OF(X509) * sent) const {
    std::vector<Certificate> added;
    if (by_url_.empty()) {
        return added;
    }
    std::vector<const X509*> children;
    children.reserve(static_cast<std::size_t>(std::max(sk_X509_num(sent), 0)));
    for (int i = 0; i < sk_X509_num(sent); ++i) {
        children.push_back(sk_X509_value(sent, i));
    }
    StringSet followed;
    for (int step = 0; step < most_missing; ++step) {
        for (const X509* child : std::exchange(children, {})) {
            const auto issuers = by_url_.find(issuer_url_of(*child));
            if (issuers == by_url_.end() || !followed.insert(issuers->first).second) {
                continue;
            }
            for (const Certificate& issuer : issuers->second) {
                children.push_back(added.emplace_back(share(issuer.get())).get());
            }
        }
    }
    return added;
}

std::string Intermediates::url_to_fetch(const X509& certificate) const {
    const std::string url = issuer_url_of(certificate);
    return by_url_.contains(url) ? "" : url;
}

}  // namespace amble
