#include "app/demo/site.hpp"

#include <fmt/core.h>

#include "base/quantity.hpp"
#include "base/text.hpp"
#include "embedded/demo_files_txt.hpp"
#include "embedded/demo_layout_html.hpp"
#include "embedded/demo_pages_txt.hpp"

namespace amble::demo {
namespace {

constexpr int usual_port = 8418;
constexpr std::size_t forecasts_allowed = 2;
constexpr Duration forecast_period = 3s;

using Fields = std::map<std::string, std::string>;

constexpr std::string_view entry_mark = "\n=== ";

/// The fields of an entry, with its `path` and its `body`.
Fields fields_of(std::string_view entry) {
    Fields fields{{"path", std::string(take_line(entry))}};
    for (std::string_view line = take_line(entry); !line.empty(); line = take_line(entry)) {
        const auto [name, value] = split_once(line, ':');
        fields[std::string(name)] = trim(value);
    }
    fields["body"] = entry;
    return fields;
}

std::vector<Fields> entries_in(std::string_view text) {
    std::vector<Fields> entries;
    for (std::size_t at = text.find(entry_mark); at != std::string_view::npos;) {
        const std::size_t start = at + entry_mark.size();
        at = text.find(entry_mark, start);
        entries.push_back(fields_of(text.substr(start, at - start)));
    }
    return entries;
}

/// Replaces each {{name}}, also within a value that was put in. An unknown one becomes nothing.
std::string filled(std::string text, const Fields& fields) {
    for (std::size_t at = text.find("{{"); at != std::string::npos; at = text.find("{{", at)) {
        const std::size_t length = text.find("}}", at) - at;
        const auto value = fields.find(text.substr(at + 2, length - 2));
        text.replace(at, length + 2, value == fields.end() ? "" : value->second);
    }
    return text;
}

serve::Response response_for(Fields& entry) {
    const bool is_page = entry.contains("title");
    serve::Response response{
        .status = static_cast<int>(parse_unsigned(entry["status"]).value_or(200)),
        .type = entry.contains("type") ? entry["type"] : "text/html; charset=utf-8",
        .body = filled(is_page ? std::string(embedded::demo_layout_html) : entry["body"], entry),
        .headers = {{"Cache-Control", is_page ? "no-cache" : "max-age=2592000"},
                    {"Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'"},
                    {"Referrer-Policy", "same-origin"},
                    {"X-Content-Type-Options", "nosniff"}}};
    if (entry.contains("location")) {
        response.headers.emplace_back("Location", entry["location"]);
    }
    return response;
}

std::string sitemap_entry(Fields& entry, const Edition& edition) {
    const bool changes = entry.contains("editions") || entry["body"].contains("{{");
    return fmt::format("<url><loc>{}{}</loc><lastmod>{}</lastmod></url>\n", entry["origin"],
                       entry["path"],
                       format_time(changes ? edition.published_at : edition.first_published_at));
}

/// By path, with the sitemap.
std::map<std::string, serve::Response> contents_of(const Edition& edition,
                                                   const std::string& origin) {
    const std::string this_edition = edition.number == 1 ? "first" : "later";
    const Fields figures{{"origin", origin},
                         {"price", std::to_string(12 + (3 * ((edition.number - 1) % 5)))},
                         {"days", std::to_string(edition.number + 1)},
                         {"places", std::to_string(9 - (2 * ((edition.number - 1) % 4)))}};
    std::map<std::string, serve::Response> contents;
    std::string listed;
    for (const std::string_view text : {embedded::demo_pages_txt, embedded::demo_files_txt}) {
        for (Fields& entry : entries_in(text)) {
            if (entry.contains("editions") && entry["editions"] != this_edition) {
                continue;
            }
            entry.insert(figures.begin(), figures.end());
            contents[entry["path"]] = response_for(entry);
            const bool is_listed =
                entry.contains("listed") ? entry["listed"] == "yes" : entry.contains("title");
            listed += is_listed ? sitemap_entry(entry, edition) : "";
        }
    }
    contents["/sitemap.xml"] = {
        .type = "application/xml",
        .body = fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                            "<urlset xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n"
                            "{}</urlset>\n",
                            listed)};
    return contents;
}

/// Answers 304 if the request's If-None-Match matches the body.
serve::Response with_revalidation(serve::Response response, const serve::Request& request) {
    if (response.status == 200) {
        const std::string tag = fmt::format("\"{:x}\"", std::hash<std::string>()(response.body));
        response.headers.emplace_back("ETag", tag);
        if (request.header("if-none-match") == tag) {
            response.status = 304;
            response.body.clear();
        }
    }
    return response;
}

}  // namespace

Site::Site(std::optional<int> port, int host) : server_(port, usual_port, host) {
    edition_.first_published_at = clock_.now() - std::chrono::days(30);
    publish(1);
    server_.start({.answer = [this](const serve::Request& request) { return answer(request); }});
}

Observations Site::observations() const {
    const std::scoped_lock lock(mutex_);
    return observations_;
}

void Site::change() {
    const std::scoped_lock lock(mutex_);
    publish(edition_.number + 1);
}

void Site::keep_changing(Duration every) {
    const std::scoped_lock lock(mutex_);
    changes_every_ = every;
}

void Site::limit_rate(bool is_on) {
    const std::scoped_lock lock(mutex_);
    limits_rate_ = is_on;
}

void Site::publish(int number) {
    edition_.number = number;
    edition_.published_at = clock_.now();
    contents_ = contents_of(edition_, server_.origin());
}

std::optional<serve::Response> Site::refusal(Time now) {
    std::erase_if(recent_forecasts_, [now](Time at) { return now - at >= forecast_period; });
    if (recent_forecasts_.size() < forecasts_allowed) {
        recent_forecasts_.push_back(now);
        return std::nullopt;
    }
    const auto wait =
        std::chrono::ceil<std::chrono::seconds>(recent_forecasts_.front() + forecast_period - now);
    retry_at_ = now + wait;
    ++observations_.refusals;
    return serve::Response{.status = 429,
                           .body = "Too many requests. Please slow down.\n",
                           .headers = {{"Retry-After", std::to_string(wait.count())}}};
}

serve::Response Site::answer(const serve::Request& request) {
    const std::scoped_lock lock(mutex_);
    const Time now = clock_.now();
    if (changes_every_ && now - edition_.published_at >= *changes_every_) {
        publish(edition_.number + 1);
    }
    ++observations_.requests;
    observations_.disallowed += request.path.starts_with("/members/") ? 1U : 0U;
    observations_.too_early += now < retry_at_ ? 1U : 0U;
    if (limits_rate_ && request.path.starts_with("/forecast/")) {
        if (std::optional<serve::Response> refused = refusal(now)) {
            return *refused;
        }
    }
    const auto found = contents_.find(request.path);
    return with_revalidation(found == contents_.end() ? contents_.at("/404") : found->second,
                             request);
}

}  // namespace amble::demo
