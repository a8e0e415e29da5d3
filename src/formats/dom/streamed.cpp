#include "formats/dom/streamed.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <vector>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "formats/dom/layout.hpp"
#include "formats/html/token_stream.hpp"

namespace amble::dom {
namespace {

struct Stretch {
    std::size_t start = 0;
    std::size_t end = 0;
};

/// A placeholder, or the hidden element that holds a chunk.
struct Piece {
    Stretch whole;
    std::string id;
    /// What a chunk's element holds.
    std::optional<Stretch> content;
    bool is_placed = false;
};

/// Finds the pieces, in the order of their starts. One that never ends keeps an `end` of 0.
class PieceFinder {
public:
    explicit PieceFinder(std::string_view source) {
        html::TokenStream tokens(source);
        while (const html::Token* token = tokens.next()) {
            if (token->kind == html::TokenKind::comment) {
                on_comment(*token);
            } else if (token->kind == html::TokenKind::start_tag) {
                on_start_tag(*token);
            } else if (token->kind == html::TokenKind::end_tag) {
                on_end_tag(*token);
            } else if (token->text_kind == html::TextKind::raw) {
                read_calls(token->data);
            }
        }
    }

    std::vector<Piece> pieces;
    /// By placeholder, as the scripts pair them.
    StringMap<std::string> chunk_ids;

private:
    static std::size_t end_of(const html::Token& token) {
        return token.offset + token.source.size();
    }

    /// `<!--$?--><template id="B:0"></template>Loading<!--/$-->`. Finished boundaries, which may be
    /// nested in it, start with "$" or "$!".
    void on_comment(const html::Token& token) {
        if (token.data.starts_with('$') && token.data.size() <= 2) {
            boundaries_.push_back(pieces.size());
            pieces.push_back({.whole = {token.offset}});
        } else if (token.data == "/$" && !boundaries_.empty()) {
            pieces[boundaries_.back()].whole.end = end_of(token);
            boundaries_.pop_back();
        }
    }

    void on_start_tag(const html::Token& token) {
        const html::Attribute* id = token.find("id");
        if (chunk_ && token.data == chunk_tag_) {
            depth_in_chunk_ += token.self_closing ? 0 : 1;
        }
        if (!id) {
            return;
        }
        const char kind = streamed_kind(id->value);
        if (token.tag == html::Tag::template_element) {
            if (kind == 'P') {
                pieces.push_back({.whole = {token.offset}, .id = std::string(id->value)});
                is_in_placeholder_ = true;
            } else if (kind == 'B' && !boundaries_.empty()) {
                pieces[boundaries_.back()].id = id->value;
            }
        } else if (kind == 'S' && !chunk_) {
            chunk_ = pieces.size();
            chunk_tag_ = token.data;
            depth_in_chunk_ = 1;
            pieces.push_back({{token.offset}, std::string(id->value), Stretch{end_of(token)}});
        }
    }

    void on_end_tag(const html::Token& token) {
        if (std::exchange(is_in_placeholder_, false)) {
            pieces.back().whole.end = token.tag == html::Tag::template_element ? end_of(token) : 0;
        }
        if (chunk_ && token.data == chunk_tag_ && --depth_in_chunk_ == 0) {
            Piece& chunk = pieces[*std::exchange(chunk_, std::nullopt)];
            chunk.content->end = token.offset;
            chunk.whole.end = end_of(token);
        }
    }

    /// `$RC("B:0","S:0")` and `$RR(…)` fill a boundary, and `$RS("S:1","P:1")` a placeholder.
    void read_calls(std::string_view script) {
        constexpr std::size_t longest_call = 200;
        for (std::size_t at = script.find("$R"); at != std::string_view::npos;
             at = script.find("$R", at + 1)) {
            const std::string_view call = script.substr(at + 2, longest_call);
            if (call.empty() || !call.substr(1).starts_with("(\"")) {
                continue;
            }
            if (const auto words = split(call, "\""); words.size() > 3 && words[2] == ",") {
                const bool is_reversed = streamed_kind(words[1]) == 'S';
                chunk_ids.emplace(words[is_reversed ? 3 : 1], words[is_reversed ? 1 : 3]);
            }
        }
    }

    std::vector<std::size_t> boundaries_;
    bool is_in_placeholder_ = false;
    std::optional<std::size_t> chunk_;
    std::string_view chunk_tag_;
    std::size_t depth_in_chunk_ = 0;
};

class ChunkPlacer {
public:
    explicit ChunkPlacer(std::string_view source) : source_(source), found_(source) {
        std::erase_if(found_.pieces,
                      [](const Piece& piece) { return piece.whole.end == 0 || piece.id.empty(); });
        for (Piece& piece : found_.pieces) {
            if (piece.content) {
                chunks_.emplace(piece.id, &piece);
            }
        }
    }

    /// A chunk may have placeholders of its own. None is placed twice.
    std::string place() {
        std::string placed;
        placed.reserve(source_.size());
        for (std::vector<Stretch> left{{0, source_.size()}}; !left.empty();) {
            const Stretch rest = left.back();
            left.pop_back();
            const auto piece = std::ranges::lower_bound(
                found_.pieces, rest.start, {}, [](const Piece& each) { return each.whole.start; });
            if (piece == found_.pieces.end() || piece->whole.end > rest.end) {
                placed += source_.substr(rest.start, rest.end - rest.start);
                continue;
            }
            Piece* chunk = piece->content ? nullptr : chunk_for(*piece);
            const bool is_cut = chunk != nullptr || piece->is_placed;
            // A piece that stays may have others inside it.
            const std::size_t copied_end = piece->whole.start + (is_cut ? 0 : 1);
            placed += source_.substr(rest.start, copied_end - rest.start);
            left.push_back({is_cut ? piece->whole.end : copied_end, rest.end});
            if (chunk) {
                chunk->is_placed = true;
                left.push_back(*chunk->content);
            } else if (piece->content) {
                chunks_.erase(piece->id);
            }
        }
        return placed;
    }

private:
    Piece* chunk_for(const Piece& placeholder) {
        // Without a script that says otherwise, "B:7" is filled by "S:7".
        std::string id = placeholder.id;
        id[id.rfind(':') - 1] = 'S';
        const auto paired = found_.chunk_ids.find(placeholder.id);
        if (paired == found_.chunk_ids.end() && !found_.chunk_ids.empty()) {
            return nullptr;
        }
        const auto chunk = chunks_.find(paired == found_.chunk_ids.end() ? id : paired->second);
        const bool is_free = chunk != chunks_.end() && !chunk->second->is_placed &&
                             chunk->second->whole.start >= placeholder.whole.end;
        return is_free ? chunk->second : nullptr;
    }

    std::string_view source_;
    PieceFinder found_;
    /// By id, those that have not been left where they stand.
    StringMap<Piece*> chunks_;
};

}  // namespace

std::string with_chunks_in_place(std::string utf8) {
    // Every such page has this, and few others do.
    constexpr std::string_view sign = "\"></template>";
    if (memmem(utf8.data(), utf8.size(), sign.data(), sign.size()) == nullptr) {
        return utf8;
    }
    return ChunkPlacer(utf8).place();
}

}  // namespace amble::dom
