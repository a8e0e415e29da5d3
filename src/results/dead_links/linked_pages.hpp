#pragma once

#include <functional>

#include "base/hash.hpp"
#include "engine/store/page_rows.hpp"

namespace amble {

/// A job's pages, as the search for dead links reads them. A visitor calls no other method.
class LinkedPages {
public:
    /// `redirect_to` is that of the page's good copy, if it has one.
    using StateVisitor = std::function<void(const PageRow& latest, const std::string& redirect_to)>;
    /// Says whether it has kept the id.
    using LinksVisitor = std::function<bool(PageId, std::string_view url, std::string_view packed)>;

    virtual ~LinkedPages() = default;

    /// With when each was last found missing.
    virtual StringMap<Time> missing_hosts() = 0;
    /// The latest answers that `amble recheck` had.
    virtual std::vector<PageRow> rechecks() = 0;
    virtual void each_state(const StateVisitor& visit) = 0;
    virtual void each_with_links(const LinksVisitor& visit) = 0;
    virtual bool has_page(std::string_view url) = 0;
    /// For an id that was kept.
    virtual std::string url_of(PageId page) = 0;
};

class WorkspacePages final : public LinkedPages {
public:
    explicit WorkspacePages(sql::Database& database) : database_(database) {}

    StringMap<Time> missing_hosts() override;
    std::vector<PageRow> rechecks() override;
    void each_state(const StateVisitor& visit) override;
    void each_with_links(const LinksVisitor& visit) override;
    bool has_page(std::string_view url) override;
    std::string url_of(PageId page) override;

private:
    sql::Database& database_;
};

}  // namespace amble
