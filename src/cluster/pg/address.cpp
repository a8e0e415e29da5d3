#include "cluster/pg/address.hpp"

#include <fmt/format.h>
#include <libpq-fe.h>

#include "base/handle.hpp"
#include "base/text.hpp"

namespace amble::pg {
namespace {

std::string setting_in(const PQconninfoOption* options, std::string_view keyword) {
    for (; options->keyword != nullptr; ++options) {
        if (options->keyword == keyword && options->val != nullptr) {
            return options->val;
        }
    }
    return {};
}

}  // namespace

Result<Address> Address::parse(std::string_view text) {
    Address address;
    address.text_ = trim(text);
    // libpq's own complaint would quote the text.
    const Handle<PQconninfoOption, PQconninfoFree> options(
        PQconninfoParse(address.text_.c_str(), nullptr));
    if (!options || address.text_.empty()) {
        return bad_input("it is not the address of a PostgreSQL database",
                         "write it as postgresql://USER@HOST:PORT/DATABASE");
    }
    const std::string user = setting_in(options.get(), "user");
    const std::string host = setting_in(options.get(), "host");
    const std::string port = setting_in(options.get(), "port");
    const std::string database = setting_in(options.get(), "dbname");
    // libpq would take the rest of such a password for the host or database, and print it.
    const bool is_socket = host.rfind('@') == 0 || host.starts_with('/');
    if ((host.contains('@') && !is_socket) || database.contains('@') ||
        port.find_first_not_of("0123456789,") != std::string::npos) {
        return bad_input("its port is no number, or its password holds an @ or /",
                         "put the password in ~/.pgpass or PGPASSWORD");
    }
    const std::string login = user.empty() ? "" : user + "@";
    // A socket's path would read as the database's name.
    const std::string place =
        is_socket
            ? fmt::format("/{}?host={}{}{}", database, host, port.empty() ? "" : "&port=", port)
            : fmt::format("{}{}{}/{}", host, port.empty() ? "" : ":", port, database);
    address.name_ = printable("postgresql://" + login + place);
    return address;
}

}  // namespace amble::pg
