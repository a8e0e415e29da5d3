#include "formats/dom/article/names.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "formats/dom/word_set.hpp"

namespace amble::dom::article {
namespace {

enum class Word : std::uint8_t {
    other,
    /// The rest of the name tells of a state or a subject: "has-sidebar", "tag-social".
    qualifier,
    /// The name is a wrapper's, and lists what it holds: "sidebar-and-content".
    conjunction,
    /// "post", and "body": together they name the article's text.
    piece,
    part,
    header,
    caption,
    /// Template only as a name's first word: "hidden", but not "overflow-hidden".
    alone,
    detail,
    contents,
    note,
    furniture,
    comments,
};

const NameTable<Word>& known_words() {
    static const NameTable<Word> words({
        {Word::qualifier, "category format has is no non not tag with without"},
        {Word::conjunction, "and"},
        {Word::piece, "article artikel blog entry news post story"},
        {Word::part, "body content main prose text"},
        {Word::alone, "hidden invisible offscreen widget"},
        {Word::header, "header masthead"},
        {Word::caption, "bildunterschrift caption figcaption"},
        {Word::detail,
         "actions author authors autor bio btn button buttons byline categories copyright credit "
         "credits date dateline datum edit form kicker meta metadata next postinfo contact "
         "contacts "
         "postmeta postmetadata prev previous print published rating ratings search taxonomy "
         "teasers time "
         "timestamp tools topics"},
        {Word::contents, "toc toctree"},
        {Word::note, "admonition callout footnote footnotes endnotes note"},
        {Word::furniture,
         "ad ads adsense advert advertisement advertising anzeige aside banner breadcrumb "
         "breadcrumbs consent cookie cookies cta donate editsection feedback follow foot footer "
         "gdpr login menu menubar modal nav navbar navbox navi navigation newsletter noprint "
         "outbrain overlay pager pagination paging paywall placeholder popular popup printfooter "
         "promo "
         "recirc recirculation recommendation recommendations recommended related share shares "
         "sharing sidebar signup "
         "similar skip social sponsor sponsored submenu subnav subscribe subscription taboola "
         "tagcloud tags toolbar tooltip topbar trending werbung"},
        {Word::comments, "comment comments disqus kommentar kommentare replies reply respond"},
    });
    return words;
}

/// Names are often written without a break: "relatedposts", "sitefooter".
Word compound_word(std::string_view word) {
    constexpr std::size_t shortest_stem = 5;
    constexpr std::size_t longest_stem = 11;
    static const WordSet false_friends("commentary commented shared shareholder shareholders");
    if (word.size() <= shortest_stem || false_friends.has(word)) {
        return Word::other;
    }
    for (std::size_t size = shortest_stem; size < std::min(word.size(), longest_stem); ++size) {
        const Word found = std::max(known_words()[word.substr(0, size)],
                                    known_words()[word.substr(word.size() - size)]);
        if (found >= Word::furniture || found == Word::caption) {
            return found;
        }
    }
    return word.starts_with("nav") && known_words()[word.substr(3)] != Word::other ? Word::furniture
                                                                                   : Word::other;
}

/// Takes the next word off `name`. Anything but a letter ends one, and so does the step up in
/// "shareBar".
Word take_word(std::string_view& name) {
    std::array<char, 32> letters{};
    std::size_t size = 0;
    while (size < std::min(name.size(), letters.size()) && is_alpha(name[size]) &&
           (size == 0 || name[size] >= 'a' || name[size - 1] < 'a')) {
        letters[size] = to_lower(name[size]);
        ++size;
    }
    name.remove_prefix(size);
    while (!name.empty() && !is_alpha(name.front())) {
        name.remove_prefix(1);
    }
    const std::string_view word(letters.data(), size);
    const Word known = known_words()[word];
    return known == Word::other ? compound_word(word) : known;
}

Purpose purpose_of_name(std::string_view name) {
    static const WordSet for_screen_readers(
        "screen-reader-text screen-reader-only sr-only visually-hidden visuallyhidden");
    if (for_screen_readers.has(name)) {
        return Purpose::furniture;
    }
    // A utility class such as "md:hidden" or "top-[var(--header)]" is a style, not a name.
    if (std::ranges::any_of(name, [](char c) { return c == ':' || c == '[' || c == '('; })) {
        return Purpose::unknown;
    }
    Word strongest = Word::other;
    bool has_piece = false;
    bool has_part = false;
    int count = 0;
    const bool is_widget = name.starts_with("widget");
    for (name = name.substr(0, name.find("--", 1)); !name.empty(); ++count) {
        const Word word = take_word(name);
        if (word == Word::conjunction) {
            return Purpose::unknown;
        }
        if (word == Word::qualifier) {
            break;
        }
        has_piece = has_piece || word == Word::piece;
        has_part = has_part || word == Word::part;
        strongest = word == Word::alone && (count > 0 || (!name.empty() && !is_widget))
                        ? strongest
                        : std::max(strongest, word);
    }
    switch (strongest) {
        case Word::comments:
            return Purpose::comments;
        case Word::furniture:
            return Purpose::furniture;
        case Word::note:
            return Purpose::note;
        case Word::contents:
            return Purpose::contents;
        case Word::header:
            return Purpose::header;
        case Word::caption:
            return Purpose::caption;
        case Word::alone:
        case Word::detail:
            return Purpose::detail;
        case Word::piece:
        case Word::part:
            return has_piece && has_part ? Purpose::body : Purpose::content;
        default:
            return Purpose::unknown;
    }
}

}  // namespace

Purpose purpose_of_names(std::string_view names) {
    constexpr std::size_t most_read = 512;
    Purpose purpose = Purpose::unknown;
    for (names = names.substr(0, most_read); !names.empty();) {
        const std::string_view name(names.begin(), std::ranges::find_if(names, is_space));
        purpose = std::max(purpose, purpose_of_name(name));
        names.remove_prefix(std::min(name.size() + 1, names.size()));
    }
    return purpose;
}

}  // namespace amble::dom::article
