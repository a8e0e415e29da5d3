#include "engine/loop/sitemap_walk.hpp"

#include <fmt/core.h>

#include <array>

#include "base/text.hpp"
#include "engine/gate/outcome.hpp"
#include "formats/url/domain.hpp"

namespace amble {
namespace {

constexpr auto usual_addresses = std::to_array<std::string_view>(
    {"/sitemap.xml", "/sitemap_index.xml", "/wp-sitemap.xml", "/sitemap.txt"});

/// A little more than is read, so that the reader can tell that a file goes on.
constexpr Bytes most_sitemap_bytes = sitemap::most_read + kibibytes(4);

/// The last line of a text list that broke off may be half an address.
void drop_last_line(std::string& content) {
    if (!is_gzip(content) && !trim(std::string_view(content).substr(0, 1024)).contains('<')) {
        content.resize(content.find_last_of("\r\n") + 1);
    }
}

/// "example.com/sitemap.xml" lacks its scheme, while "maps/sitemap.xml" is a relative address.
bool starts_with_host(std::string_view named, const Url& site) {
    const auto url = named.contains('/') && !named.contains("://") && !named.starts_with('/')
                         ? Url::parse(fmt::format("http://{}", named))
                         : std::nullopt;
    return url && (url->host() == site.host() ||
                   (url->host().contains('.') && is_alpha(url->host().back())));
}

}  // namespace

bool SitemapFile::is_wrong_guess() const {
    const bool was_answered =
        refusal ? refusal->kind == Refusal::Kind::disallowed : !is_trouble(status);
    const bool holds_one =
        summary.kind != sitemap::Kind::unknown &&
        (summary.kind != sitemap::Kind::text || summary.entries > 0 || summary.too_large);
    return is_guess && was_answered && !holds_one && !summary.too_large;
}

class SitemapWalk::Fetch final : public Task {
public:
    Fetch(SitemapWalk& walk, Request request) : Task(std::move(request)), walk_(walk) {}

    void answered(Reply& reply) override {
        SitemapFile& file = walk_.current_;
        file.status = reply.status();
        file.is_bot_check = reply.is_bot_check;
        if (reply.redirect && walk_.read_.contains(normal_href(reply.redirect->href()))) {
            reply.will_follow = false;
            file.is_repeat = true;
            walk_.end_file();
        } else if (reply.will_retry || reply.will_follow) {
            return;
        } else if (reply.kind() == ReplyKind::not_modified) {
            walk_.parse_copy(reply);
        } else if (reply.is_success()) {
            walk_.parse_reply(reply);
        } else {
            file.fault = reply.outcome_text();
            walk_.end_file();
        }
    }

    void refused(const Refusal& refusal) override {
        if (refusal.kind == Refusal::Kind::handed_over) {
            walk_.was_handed_over_ = true;
            return;
        }
        walk_.current_.refusal = refusal;
        walk_.current_.fault = refusal.explain("it");
        walk_.end_file();
    }

private:
    void redirected(Request& hop) override { walk_.prepare(hop); }

    SitemapWalk& walk_;
};

void SitemapWalk::discover(const Url& site) {
    std::vector<Url> files;
    if (const robots::Rules* rules = scheduler_.rules_for(site)) {
        const Url robots_txt = site.resolve("/robots.txt").value();
        for (const std::string& named : rules->sitemaps()) {
            const auto url =
                robots_txt.resolve(starts_with_host(named, site) ? "//" + named : named);
            if (url && *url != robots_txt) {
                files.push_back(*url);
            }
        }
    }
    if (files.empty()) {
        is_guessing_ = true;
        for (const std::string_view path : usual_addresses) {
            waiting_.push_back({.url = site.resolve(path).value(), .is_guess = true});
        }
    }
    read(site, files);
}

void SitemapWalk::read(const Url& site, const std::vector<Url>& files) {
    site_ = site;
    for (const Url& file : files) {
        if (Url url = Url(file).without_credentials();
            named_.insert(normal_href(url.href())).second) {
            waiting_.push_back({.url = std::move(url)});
        }
    }
    begin_next();
}

void SitemapWalk::begin_next() {
    while (!waiting_.empty()) {
        current_ = std::move(waiting_.front());
        waiting_.pop_front();
        current_.found_at = current_.url;
        stored_ = visitor_.begin(current_);
        current_.is_repeat = read_.contains(normal_href(current_.url.href()));
        current_.fault = current_.is_repeat ? "" : reason_not_to_read(current_);
        if (!current_.is_repeat && current_.fault.empty()) {
            request(current_.url);
            return;
        }
        visitor_.end(current_);
    }
    visitor_.walked();
}

std::string SitemapWalk::reason_not_to_read(const SitemapFile& file) const {
    if (const int indexes_above = file.level - 1; indexes_above > most_levels) {
        return fmt::format("sitemap indexes are nested more than {} levels deep", most_levels);
    }
    const std::string_view host = file.url.host();
    if (!file.parent.empty() && !are_www_twins(host, file.root_host) &&
        !are_www_twins(host, site_.host())) {
        return "it is on another site than its index";
    }
    return {};
}

void SitemapWalk::request(const Url& url) {
    Request request{.url = url,
                    .purpose = "sitemap",
                    .accept = "application/xml,text/xml;q=0.9,*/*;q=0.5",
                    .referrer = current_.parent,
                    .max_body = most_sitemap_bytes,
                    .max_decoded = most_sitemap_bytes,
                    .owner = owner_,
                    .follows_redirects = true};
    prepare(request);
    scheduler_.submit(std::make_unique<Fetch>(*this, std::move(request)));
}

/// For the file's own URL, and for each that it redirects to.
void SitemapWalk::prepare(Request& request) {
    current_.found_at = request.url;
    if (current_.parent.empty()) {
        current_.root_host = request.url.host();
    }
    // A copy that was moved to other storage cannot stand for the file.
    if (stored_ && exists(archives_.path_of(stored_->place.archive))) {
        stored_->make_conditional(request);
    }
}

void SitemapWalk::parse_reply(Reply& reply) {
    current_.copy = StoredCopy::of(current_.found_at, reply);
    current_.fault = reply.error();
    std::string content = std::move(reply.decoded ? reply.decoded->data : reply.http.body);
    if (!current_.fault.empty()) {
        drop_last_line(content);
    }
    const Bytes size = size_of(content);
    threads_.add({.run = [this, content = std::move(content)] { parse(content); },
                  .then = [this] { end_file(); },
                  .size = size});
}

void SitemapWalk::parse_copy(const Reply& reply) {
    current_.copy = stored_;
    StoredCopy& copy = current_.copy.value();
    copy.freshen(reply.http.head);
    const Path archive = archives_.path_of(copy.place.archive);
    const auto read_copy = [this, archive, place = copy.place] {
        if (const auto stored = warc::read_response(archive, place.offset, place.size)) {
            parse(stored->content);
        } else {
            current_.fault = stored.error().cause;
        }
    };
    threads_.add({.run = read_copy, .then = [this] { end_file(); }});
}

void SitemapWalk::parse(std::string_view content) {
    current_.summary = sitemap::read(content, current_.found_at, [this](sitemap::Entry&& entry) {
        if (entry.kind == sitemap::Entry::Kind::page) {
            visitor_.page(current_, std::move(entry));
        } else if (children_.size() <= most_files) {
            children_.push_back(std::move(entry.url).without_credentials());
        }
    });
    if (current_.fault.empty() && current_.summary.error) {
        current_.fault = current_.summary.error->cause;
    }
}

void SitemapWalk::end_file() {
    if (current_.summary.kind != sitemap::Kind::unknown) {
        read_.insert(normal_href(current_.found_at.href()));
        named_.insert(normal_href(current_.url.href()));
    }
    if (current_.is_guess && current_.summary.kind != sitemap::Kind::unknown &&
        !current_.is_wrong_guess()) {
        waiting_.clear();
    }
    queue_children();
    if (!current_.fault.empty()) {
        current_.copy.reset();
    }
    visitor_.end(current_);
    begin_next();
}

void SitemapWalk::queue_children() {
    for (Url& child : std::exchange(children_, {})) {
        if (named_.size() > most_files) {
            current_.fault =
                fmt::format("the site lists more than {} sitemaps", format_count(most_files));
            return;
        }
        if (named_.insert(normal_href(child.href())).second) {
            waiting_.push_back({.url = std::move(child),
                                .parent = current_.url.href(),
                                .level = current_.level + 1,
                                .root_host = current_.root_host});
        }
    }
}

}  // namespace amble
