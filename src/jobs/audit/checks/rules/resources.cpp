#include <algorithm>

#include "base/word_list.hpp"
#include "jobs/audit/checks/reading/response.hpp"
#include "jobs/audit/checks/reading/words.hpp"
#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

/// What an `img` shows: its address, or else its start tag.
std::string name_of_image(const Page& page, dom::Node image) {
    for (const std::string_view attribute : {"src", "data-src", "srcset"}) {
        std::string_view written = trim(image.value_of(attribute)).substr(0, longest_url);
        written = attribute == "srcset" ? split_once(written, ' ').first : written;
        if (const auto url = written.empty() ? std::nullopt : page.seen.resolve(written)) {
            return url->normalized().href();
        }
    }
    return describe(image);
}

/// Without tracking pixels and hidden images.
std::vector<dom::Node> shown_images(const Page& page) {
    std::vector<dom::Node> images;
    std::ranges::copy_if(page.outline.all("img"), std::back_inserter(images), [&](dom::Node image) {
        return !page.outline.around(image).is_hidden() && image.value_of("width") != "0";
    });
    return images;
}

/// The server of a single-page app answers every unknown path with the app.
bool gets_a_page_instead(const Site& site, const PackedReference& used) {
    const Answer& answer = site.answer(site.redirects(used.target).end);
    return used.kind >= ReferenceKind::image &&
           (used.kind <= ReferenceKind::font || used.kind == ReferenceKind::icon) &&
           answer.purpose == Purpose::file && answer.status == 200 && answer.bot_check.empty() &&
           answer.media_type == "text/html" && answer.sniffed_type == "text/html";
}

constexpr Rule resource_broken{
    .id = "resource-broken",
    .severity = Severity::error,
    .title = "Image, script, style or other file does not load",
    .when =
        "A file or frame that a page or style sheet loads, also lazily, or an image that og:image "
        "or structured data names, ends in 4xx, 5xx, a loop or no answer, or an HTML page comes in "
        "its place. A missing icon is one notice for the site.",
    .why = "The page shows a gap, loses its look, or stops working.",
    .fix = "Restore the file, or correct or remove the reference to it.",
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            for (const PackedReference& used : site.visit(id).resources()) {
                const bool is_page = gets_a_page_instead(site, used);
                if (is_page || (used.kind != ReferenceKind::data && site.is_broken(used.target))) {
                    const FaultTraits traits = used.kind == ReferenceKind::icon
                                                   ? FaultTraits{Severity::notice, true}
                                                   : FaultTraits{};
                    notes.add_about(
                        {.cause = site.href(used.target), .traits = traits}, "The {} {} {}.",
                        used.traits.only_named ? "metadata's image" : name_of(used.kind),
                        site.href(used.target),
                        is_page ? "answers with an HTML page" : site.outcome(used.target));
                }
            }
        },
};

constexpr Rule image_alt_missing{
    .id = "image-alt-missing",
    .severity = Severity::warning,
    .title = "Image has no alt text",
    .when =
        "An image that is shown has no alt attribute and no ARIA label. An empty alt marks "
        "decoration.",
    .why = "People who cannot see it, and search engines, are not told what it shows.",
    .fix = "Describe it in an alt attribute, or write alt=\"\" if it is only decoration.",
    .source = source::images,
    .fold = Fold::when_common,
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const dom::Node image : shown_images(page)) {
                if (!image.has_attribute("alt") &&
                    !is_one_of(image.value_of("role"), "presentation none") &&
                    page.outline.aria_name_of(image).empty()) {
                    const std::string name = name_of_image(page, image);
                    notes.add_about({name, image}, "The image {} has no alt attribute.", name);
                }
            }
        },
};

constexpr Rule image_alt_long{
    .id = "image-alt-long",
    .title = "Alt text is long",
    .when = "An alt has too many characters.",
    .why = "Screen readers read all of it, with no way to skim.",
    .fix = "Keep it to a phrase, and put the rest in a caption.",
    .weight = slight_harm,
    .fold = Fold::when_common,
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const dom::Node image : shown_images(page)) {
                const std::size_t length = count_characters(collapse_spaces(image.value_of("alt")));
                if (length > notes.limit(Limit::alt_max)) {
                    const std::string name = name_of_image(page, image);
                    notes.add_about({name, image}, "The alt of {} has {} characters, over {}.",
                                    name, length, notes.limit(Limit::alt_max));
                }
            }
        },
};

constexpr Rule image_heavy{
    .id = "image-heavy",
    .title = "Image is heavy",
    .when = "A page or style sheet uses an image of too many bytes.",
    .why = "It slows the page, most of all on a phone.",
    .fix = "Scale it to the size that is shown, and save it as WebP or AVIF.",
    .fold = Fold::when_common,
    .on_visit =
        [](const Site& site, UrlId id, Notes& notes) {
            const Bytes most{notes.limit(Limit::image_size_max)};
            for (const PackedReference& used : site.visit(id).of(ReferenceKind::image)) {
                const Answer& file = site.answer(site.redirects(used.target).end);
                if (file.status == 200 && file.size > most && !used.traits.only_named &&
                    file.media_type != "text/html") {
                    const std::string pixels =
                        file.image ? fmt::format(" ({} × {} pixels)", file.image->width,
                                                 file.image->height)
                                   : "";
                    notes.add_for(site.href(used.target), "The image {} is {}{}, over {}.",
                                  site.href(used.target), format_bytes(file.size), pixels,
                                  format_bytes(most));
                }
            }
        },
};

bool has_size(dom::Node image) {
    const std::string style = lowercase(image.value_of("style"));
    const std::vector<std::string_view> declarations = split(style, ";");
    const auto is_given = [&](std::string_view property) {
        return !trim(image.value_of(property)).empty() ||
               std::ranges::any_of(declarations, [&](std::string_view each) {
                   const auto [name, value] = split_once(each, ':');
                   return trim(name) == property && trim(value) != "auto";
               });
    };
    return (is_given("width") && is_given("height")) || is_given("aspect-ratio");
}

constexpr Rule image_size_undeclared{
    .id = "image-size-undeclared",
    .title = "Image does not state its size",
    .when = "An image that is shown lacks a width or a height, as an attribute or an inline style.",
    .why = "The browser cannot keep room for it, so the page jumps as it loads.",
    .fix = "Give the <img> its width and height.",
    .weight = small_harm,
    .fold = Fold::when_common,
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const dom::Node image : shown_images(page)) {
                if (!has_size(image)) {
                    const std::string name = name_of_image(page, image);
                    notes.add_about({name, image}, "The image {} lacks a width or a height.", name);
                }
            }
        },
};

constexpr Rule picture_without_img{
    .id = "picture-without-img",
    .severity = Severity::warning,
    .title = "Picture has no img",
    .when = "No child of a picture element is an img.",
    .why = "A <picture> shows nothing by itself.",
    .fix = "Put an <img> directly inside it, after the <source> elements.",
    .source = source::images,
    .fold = Fold::when_common,
    .on_page =
        [](const Page& page, Notes& notes) {
            for (const dom::Node picture : page.outline.all("picture")) {
                if (std::ranges::none_of(picture.children(),
                                         [](dom::Node node) { return node.is("img"); })) {
                    notes.add_about({describe(picture), picture}, "{} has no img as a child.",
                                    describe(picture));
                }
            }
        },
};

}  // namespace

Family resource_rules() {
    return {"Images and resources",
            {&resource_broken, &image_alt_missing, &image_alt_long, &image_heavy,
             &image_size_undeclared, &picture_without_img}};
}

}  // namespace amble::audit
