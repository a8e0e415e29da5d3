#pragma once

#include <string>
#include <string_view>

#include "base/error.hpp"

namespace amble::pg {

/// Where a database is, as libpq takes it. It may hold a password, so no error repeats it.
class Address {
public:
    /// A postgresql:// URL, or libpq's "keyword=value" form.
    static Result<Address> parse(std::string_view text);

    /// For libpq, and for a child process's environment. Never for people.
    const std::string& secret_text() const { return text_; }
    /// For people: "postgresql://amble@db.example:5432/crawl".
    const std::string& name() const { return name_; }

private:
    std::string text_;
    std::string name_;
};

}  // namespace amble::pg
