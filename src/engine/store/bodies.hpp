#pragma once

#include <optional>
#include <string_view>

#include "engine/store/key_map.hpp"
#include "engine/store/page_rows.hpp"
#include "engine/store/request_log.hpp"
#include "engine/warc/records.hpp"

namespace amble {

/// A body in the archives, and the response record that holds it.
struct StoredBody {
    BodyId id;
    warc::Original original;
    /// Nothing if it lies with another worker of a cluster.
    std::optional<ArchivePlace> place;
};

/// The distinct bodies that a crawl has archived, so that none is stored twice.
class Bodies {
public:
    /// Bodies count as one only if they would be read alike.
    struct Traits {
        std::string_view digest;
        int status = 0;
        std::string_view content_type;
        /// What may not be published is kept apart, so that leaving it out breaks no other record.
        bool is_private = false;
    };

    explicit Bodies(sql::Database& database);

    /// Both give nothing for a record that has been deleted since.
    std::optional<StoredBody> find(const Traits& traits);
    std::optional<StoredBody> find(BodyId id);

    BodyId add(const Traits& traits, RequestId request);

private:
    sql::Database& database_;
    KeyMap<decltype(BodyId::value)> ids_;
};

/// What `Bodies::find` gives, without the memory that it needs to tell repeats.
std::optional<StoredBody> find_body(sql::Database& database, BodyId id);
/// Notes a body that another worker archived, for its own page's revisit alone.
BodyId add_body_from_elsewhere(sql::Database& database, const warc::Original& original);

}  // namespace amble
