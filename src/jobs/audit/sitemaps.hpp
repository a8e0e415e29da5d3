#pragma once

#include <functional>
#include <vector>

#include "engine/loop/sitemap_walk.hpp"
#include "jobs/audit/checks/model.hpp"

namespace amble::audit {

/// Reads the site's sitemaps into the model.
class Sitemaps final : SitemapVisitor {
public:
    struct Hooks {
        std::function<void(const Url&)> listed;
        std::function<void()> walked;
    };

    /// A capped audit reads no further sitemap once they have listed this many URLs.
    static constexpr std::size_t most_listings_if_capped = 500'000;

    /// `engine` and `model` must outlive it.
    Sitemaps(JobEnvironment& engine, Model& model, bool is_capped, Hooks hooks)
        : model_(model), is_capped_(is_capped), hooks_(std::move(hooks)), walk_(engine, *this) {}

    /// Call it once, after the robots.txt of `home` was asked for.
    void read(const Url& home);
    bool is_reading() const { return is_reading_; }

private:
    struct Listed {
        Url url;
        std::string date;
        std::vector<sitemap::Alternate> alternates;
    };

    void page(const amble::SitemapFile& file, sitemap::Entry&& entry) override;
    void end(const amble::SitemapFile& file) override;
    void walked() override;

    Model& model_;
    bool is_capped_;
    Hooks hooks_;
    SitemapWalk walk_;
    bool is_reading_ = false;
    /// Of the file that is being read.
    std::vector<Listed> listed_;
};

}  // namespace amble::audit
