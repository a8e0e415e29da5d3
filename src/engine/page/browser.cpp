#include "engine/page/browser.hpp"

#include "base/text.hpp"
#include "engine/page/browser_messages.hpp"
#include "engine/render/find_browser.hpp"
#include "engine/render/settling.hpp"
#include "engine/settings/common_options.hpp"
#include "formats/url/shape.hpp"

namespace amble {
namespace {

using render::ResourceType;

/// A page that asks for the same data more often than this is polling, and gets the first answer.
constexpr int most_fresh_answers = 5;

/// So many pages of one template are loaded again as a phone only because a script heeds the
/// device.
constexpr int phone_loads_a_family = 5;

/// Whether a page that is loaded again is no longer the same page without this file.
bool is_vital(const render::BrowserRequest& request, bool was_asked_before) {
    const std::string url = lowercase(request.url.href());
    if (request.type == ResourceType::stylesheet) {
        return request.same_site || !(url.contains("font") || url.contains("icon"));
    }
    // Most other POSTs only report something.
    const bool is_content =
        request.type == ResourceType::data && (request.method == "GET" || url.contains("graphql"));
    return request.same_site && !was_asked_before &&
           (is_content || request.type == ResourceType::script);
}

}  // namespace

std::optional<RenderSettings> read_render_settings(const Settings& settings) {
    if (!settings.get(option::render)) {
        return std::nullopt;
    }
    return RenderSettings{
        .program = or_throw(render::find_browser(settings.get(option::browser))),
        .start_host = settings.starts.empty() ? "" : std::string(settings.starts[0].url.host()),
        .scrolls = true,
        .measures_overflow = false,
        .marks_style = false};
}

Browser::Browser(JobEnvironment& engine, ReplyCache& cache, const RenderSettings& settings)
    : run_(engine),
      scheduler_(engine),
      cache_(cache),
      settings_(settings),
      renderer_(engine.loop(), options(),
                [this](render::BrowserRequest request, const auto& reply) {
                    fetch(std::move(request), reply);
                }) {
    scheduler_.set_subrequests(this);
}

Browser::~Browser() {
    scheduler_.set_subrequests(nullptr);
}

render::Options Browser::options() const {
    const SiteSettings& site = run_.settings().sites.of(settings_.start_host);
    return {
        .browser = settings_.program,
        .user_agent = site.identity.user_agent,
        .policy = settings_.request_policy(),
        .timeout = site.named_policy.timeout,
        .time_held = [this] { return scheduler_.time_held(); },
        .mobile = settings_.mobile,
        .screenshots = settings_.screenshots,
        .scrolls = settings_.scrolls,
        .measures_overflow = settings_.measures_overflow,
        .marks_style = settings_.marks_style,
    };
}

void Browser::render(const Url& url, const Reply& page, Done done) {
    render::Document document = document_of(url, page, run_.settings());
    if (!settings_.measures_overflow || settings_.mobile) {
        load(std::move(document), std::move(done));
        return;
    }
    auto again = std::make_shared<render::Document>(document);
    load(std::move(document),
         [this, again, done = std::move(done)](Result<render::Rendering> rendering) {
             if (rendering && needs_phone_load(again->url, *rendering)) {
                 confirm_overflow(std::move(*again), std::move(*rendering), done);
             } else {
                 done(std::move(rendering));
             }
         });
}

/// A page that fits a narrow window and never asked about the device fits a phone too.
bool Browser::needs_phone_load(const Url& url, const render::Rendering& rendering) {
    if (!rendering.has_html() || rendering.overflow || !rendering.heeds_device) {
        return rendering.overflow.has_value();
    }
    Family& family = families_[family_of(url)];
    return family.has_surprised || ++family.phone_loads <= phone_loads_a_family;
}

void Browser::confirm_overflow(render::Document document, render::Rendering first, Done done) {
    const std::string family = family_of(document.url);
    document.load = render::Load::phone;
    load(std::move(document), [this, family, first = std::move(first), done = std::move(done)](
                                  const Result<render::Rendering>& phone) mutable {
        const auto overflow = phone && !phone->lacking ? phone->overflow : std::nullopt;
        if (overflow && !first.overflow) {
            families_[family].has_surprised = true;
        }
        first.overflow = overflow;
        done(std::move(first));
    });
}

bool Browser::experiment(const Url& url, const ArchivedPage& page,
                         const render::Experiment& experiment, Done done) {
    const std::optional<Reply> reply = stored_reply(url, page.place, run_.workspace().archives());
    if (reply) {
        render::Document document = document_of(url, *reply, run_.settings());
        document.load = render::Load::lab;
        document.experiment = &experiment;
        load(std::move(document), std::move(done));
    }
    return reply.has_value();
}

void Browser::load(render::Document document, Done done) {
    const render::PageId id = document.id = {++last_page_.value};
    pages_[id] = {.site = run_.sites().id_of(document.url.host()),
                  .is_from_store = document.load != render::Load::first};
    renderer_.render(std::move(document),
                     [this, id, done = std::move(done)](Result<render::Rendering> rendering) {
                         OpenPage page = std::move(pages_.extract(id).mapped());
                         if (rendering && page.is_from_store) {
                             rendering->lacking = std::move(page.lacking);
                         } else if (rendering) {
                             note_unanswered(*rendering);
                         }
                         done(std::move(rendering));
                     });
}

void Browser::note_unanswered(const render::Rendering& rendering) {
    using enum render::RequestOutcome;
    for (const render::RequestRecord& request : rendering.requests) {
        if (settings_.measures_overflow &&
            (request.fate == refused || request.fate == unfinished)) {
            unanswered_.insert(hash64(render::without_long_numbers(request.url.href())));
        }
    }
}

void Browser::answer_from_store(const render::BrowserRequest& request, render::Reply& reply) {
    if (const std::optional<Download> stored = cache_.stored(cache_request_from(request))) {
        pass_on(*stored, request.url, run_.settings(), reply);
        return;
    }
    const std::uint64_t key = hash64(render::without_long_numbers(request.url.href()));
    if (OpenPage& page = pages_.at(request.page);
        !page.lacking && is_vital(request, unanswered_.contains(key))) {
        page.lacking = request.url;
    }
    reply.refuse();
}

void Browser::fetch(render::BrowserRequest request, const std::shared_ptr<render::Reply>& reply) {
    request.url = std::move(request.url).without_credentials();
    if (pages_.at(request.page).is_from_store) {
        answer_from_store(request, *reply);
        return;
    }
    const std::string host(request.url.host());
    if (run_.settings().sites.of(host).filter.excludes(request.url.href())) {
        reply->refuse();
        return;
    }
    const Reuse reuse = reuse_for(request);
    const SiteId owner = pages_.at(request.page).site;
    CacheRequest wanted = cache_request_from(std::move(request));
    wanted.request.owner = owner;
    wanted.reuse = reuse;
    wanted.done = [reply, url = wanted.request.url, &settings = run_.settings()](
                      const DownloadResult& result) { pass_on(result, url, settings, *reply); };
    wanted.sent = [reply] { reply->start(); };
    wanted.is_wanted = [reply] { return reply->is_wanted(); };
    if (cache_.has(wanted)) {
        cache_.get(std::move(wanted));
        return;
    }
    const SiteId site = run_.sites().id_of(host);
    if (!scheduler_.has_left(site)) {
        borrow_pace(host, site);
        waiting_[site].push_back(std::move(wanted));
        scheduler_.want(site);
    }
}

Reuse Browser::reuse_for(const render::BrowserRequest& request) {
    if (request.method != "GET") {
        return Reuse::never;
    }
    if (request.type != ResourceType::data) {
        return Reuse::always;
    }
    const int times = ++pages_.at(request.page).asked[request.url.href()];
    if (times == 1) {
        return Reuse::unless_no_store;
    }
    return times <= most_fresh_answers ? Reuse::never : Reuse::always;
}

/// Not for a host whose pages are fetched too, since those would go at that pace.
void Browser::borrow_pace(std::string_view host, SiteId site) {
    if (!run_.sites().is_named(site) && !settings_.has_pages_on(host)) {
        run_.sites().treat_as_named(host);
        borrowers_.insert(site);
    }
}

void Browser::return_borrowed_pace() {
    for (const SiteId site : std::exchange(borrowers_, {})) {
        run_.sites().treat_as_other(site);
    }
}

bool Browser::refill(SiteId site) {
    while (waiting_.contains(site)) {
        std::deque<CacheRequest>& queue = waiting_.at(site);
        CacheRequest wanted = std::move(queue.front());
        queue.pop_front();
        if (queue.empty()) {
            waiting_.erase(site);
        }
        if (wanted.is_wanted()) {
            cache_.get(std::move(wanted));
            return true;
        }
    }
    return false;
}

}  // namespace amble
