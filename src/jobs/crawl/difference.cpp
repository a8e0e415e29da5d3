#include "jobs/crawl/difference.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "engine/store/bodies.hpp"
#include "engine/warc/reader.hpp"
#include "formats/diff/unified.hpp"
#include "formats/dom/document.hpp"
#include "formats/dom/text.hpp"
#include "formats/html/charset.hpp"
#include "formats/html/media_type.hpp"

namespace amble::crawl {
namespace {

using Weight = Difference::Weight;

/// A row holds no more. The archives have both versions whole.
constexpr std::size_t longest_diff = 100'000;

struct ShownText {
    std::string all;
    std::string main;
};

ShownText shown_text_of(std::string_view markup) {
    const auto tree = dom::Document::parse(markup);
    if (!tree) {
        const std::string text = dom::text_without_tree(markup) + "\n";
        return {text, text};
    }
    return {fmt::format("{}\n{}\n", tree->title(), dom::visible_text(*tree)),
            dom::main_text(*tree)};
}

Difference compare_pages(std::string_view old_markup, std::string_view new_markup) {
    const ShownText before = shown_text_of(old_markup);
    const ShownText after = shown_text_of(new_markup);
    if (before.all == after.all) {
        return {};
    }
    std::string lines = diff::unified(before.all, after.all);
    return {before.main == after.main ? Weight::minor : Weight::major,
            lines.size() > longest_diff ? "" : std::move(lines)};
}

}  // namespace

EarlierVersion::EarlierVersion(Workspace& workspace, const PageRow& previous)
    : place_(previous.place) {
    sql::Database& database = workspace.database();
    if (const auto body =
            previous.notes.body ? find_body(database, *previous.notes.body) : std::nullopt) {
        digest_ = body->original.payload_digest;
    }
    if (place_) {
        archive_ = workspace.archives().path_of(place_->archive);
    }
    if (previous.notes.was_rendered) {
        rendering_ = load_rendering(database, previous.id);
    }
}

Difference EarlierVersion::compare(const Reply& reply,
                                   std::optional<std::string_view> rendering) const {
    if (rendering && rendering_) {
        return compare_pages(*rendering_, *rendering);
    }
    if (reply.payload_digest == digest_) {
        return {};
    }
    if (!place_) {
        return {Weight::major};
    }
    const auto stored = warc::read_response(archive_, place_->offset, place_->size);
    if (!stored) {
        return {Weight::major};
    }
    if (stored->content == reply.content()) {
        return {};
    }
    const std::string_view old_type = stored->head.find("Content-Type").value_or("");
    if (!reply.is_html() || !html::is_html(html::media_type(old_type), stored->content)) {
        return {Weight::major};
    }
    return compare_pages(html::decode_document(stored->content, old_type).text,
                         html::decode_document(reply.content(), reply.content_type()).text);
}

}  // namespace amble::crawl
