#include "formats/dom/article/survey.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/dom/article/purposes.hpp"
#include "formats/dom/name_table.hpp"
#include "formats/dom/tables.hpp"

namespace amble::dom::article {
namespace {

Kind kind_of(Node element) {
    static const NameTable<Kind> by_tag({
        {Kind::link, "a"},
        {Kind::heading, "h1 h2 h3 h4 h5 h6"},
        {Kind::paragraph, "p"},
        {Kind::list, "dl ol ul"},
        {Kind::item, "dd dt li"},
        {Kind::quote, "blockquote"},
        {Kind::code, "code pre"},
        {Kind::table, "table"},
        {Kind::figure, "figure"},
        {Kind::caption, "figcaption"},
        {Kind::image, "img"},
        {Kind::form, "form"},
        {Kind::control, "button label object svg"},
        {Kind::field, "input select textarea"},
        {Kind::article, "article"},
        {Kind::section, "section"},
        {Kind::main, "main"},
        {Kind::header, "header"},
        {Kind::footer, "footer"},
        {Kind::aside, "aside"},
        {Kind::navigation, "dialog menu nav search"},
        {Kind::noscript, "noscript"},
    });
    static const NameTable<Kind> by_role({
        {Kind::main, "main"},
        {Kind::header, "banner"},
        {Kind::footer, "contentinfo"},
        {Kind::aside, "complementary"},
        {Kind::navigation, "alertdialog dialog menu menubar navigation search toolbar tooltip"},
        {Kind::section, "doc-endnotes doc-footnote note"},
    });
    const Kind declared = by_role[element.value_of("role")];
    const Kind kind = declared == Kind::other ? by_tag[element.tag()] : declared;
    if ((kind == Kind::link && !element.has_attribute("href")) ||
        (kind == Kind::field && element.value_of("type") == "hidden")) {
        return Kind::other;
    }
    return kind;
}

/// What each byte of UTF-8 adds to a length.
constexpr std::array<std::uint8_t, 256> byte_lengths = [] {
    std::array<std::uint8_t, 256> lengths{};
    for (std::size_t byte = '!'; byte < lengths.size(); ++byte) {
        // A no-break space starts with 0xc2. Kana, ideographs and Hangul start with 0xe3 to 0xed.
        if (!is_utf8_continuation(static_cast<char>(byte)) && byte != 0xc2) {
            lengths[byte] = byte >= 0xe3 && byte <= 0xed ? 2 : 1;
        }
    }
    return lengths;
}();

std::uint32_t visible_length(std::string_view text) {
    std::uint32_t length = 0;
    for (const char c : text) {
        length += byte_lengths[static_cast<unsigned char>(c)];
    }
    return length;
}

/// An address that is spelt out is there to be read, unlike a menu's link.
bool is_address(std::string_view text) {
    text = trim(text);
    return text.starts_with("http") || text.starts_with("www.") ||
           (text.contains('@') && text.contains('.') && !text.contains(' '));
}

/// The text of a block apart from the blocks inside it.
struct Run {
    std::uint32_t length = 0;
    std::uint32_t in_links = 0;
    std::uint32_t line_breaks = 0;

    std::uint32_t prose() const {
        // A label, a date or a menu's item is about this long.
        constexpr std::uint32_t label = 25;
        const std::uint32_t plain = length - in_links;
        const std::uint32_t discount =
            std::min(label * (1 + (line_breaks / 2)), std::max(label, plain / 2));
        return plain > discount && in_links < 2 * plain ? plain - discount : 0;
    }
};

class Surveyor {
public:
    Surveyor(const Excerpt& page, Survey& survey) : page_(page), survey_(survey) {}

    bool enter(Node node) {
        if (!page_.has(node)) {
            return false;
        }
        if (node.is_text()) {
            add_text(node);
            return false;
        }
        Facts& facts = survey_[node];
        facts.kind = kind_of(node);
        facts.is_in_exhibit = !exhibits_.empty();
        if (facts.kind == Kind::code || (facts.kind == Kind::table && is_data_table(page_, node))) {
            facts.exhibits = node.is("code") ? 0 : 1;
            exhibits_.push_back(node);
        }
        if (page_.layout(node) == Layout::line_break) {
            ++runs_.back().line_breaks;
        } else if (is_block(node)) {
            runs_.emplace_back();
        }
        open_links_ += counts_as_link(node) ? 1 : 0;
        open_headings_ += facts.kind == Kind::heading ? 1 : 0;
        return true;
    }

    void leave(Node element) {
        Facts& facts = survey_[element];
        open_links_ -= counts_as_link(element) ? 1 : 0;
        open_headings_ -= facts.kind == Kind::heading ? 1 : 0;
        if (!exhibits_.empty() && exhibits_.back() == element) {
            exhibits_.pop_back();
        }
        if (is_block(element)) {
            facts.own_prose = facts.kind == Kind::heading ? 0 : runs_.back().prose();
            facts.prose += facts.own_prose;
            facts.blocks += runs_.back().length > 0 ? 1 : 0;
            runs_.pop_back();
        }
        if (facts.kind == Kind::heading && facts.length > 0) {
            ++facts.headings;
            facts.has_linked_heading = facts.link_density() > 0.8;
        }
        if (facts.kind == Kind::link && element.value_of("href").starts_with('#')) {
            facts.in_fragment_links = facts.in_links;
        }
        facts.images += facts.kind == Kind::image ? 1 : 0;
        facts.fields += facts.kind == Kind::field ? 1 : 0;
        if (const Node parent = element.parent()) {
            survey_[parent] += facts;
            survey_[parent].has_linked_heading |= facts.has_linked_heading;
        }
    }

private:
    /// A row counts as one block, so that a table of short cells still has some prose.
    bool is_block(Node element) const {
        const Layout layout = page_.layout(element);
        return !is_inline(layout) && layout != Layout::line_break &&
               (layout != Layout::cell || !survey_[element].is_in_exhibit);
    }

    /// Headings often link to themselves, and code to its definitions.
    bool counts_as_link(Node element) const {
        return survey_[element].kind == Kind::link && !survey_[element].is_in_exhibit &&
               (open_headings_ == 0 || !element.value_of("href").starts_with('#'));
    }

    void add_text(Node text) {
        const std::uint32_t length = visible_length(text.data());
        if (length == 0) {
            return;
        }
        const std::uint32_t in_links = open_links_ > 0 && !is_address(text.data()) ? length : 0;
        for (Facts* facts : {&survey_[text], &survey_[text.parent()]}) {
            facts->length += length;
            facts->in_links += in_links;
        }
        runs_.back().length += length;
        runs_.back().in_links += in_links;
    }

    const Excerpt& page_;
    Survey& survey_;
    std::vector<Run> runs_{1};
    std::vector<Node> exhibits_;
    int open_links_ = 0;
    int open_headings_ = 0;
};

}  // namespace

bool are_alike(Node a, Node b) {
    return a.tag() == b.tag() && a.value_of("class") == b.value_of("class");
}

Amounts& Amounts::operator+=(const Amounts& other) {
    length += other.length;
    in_links += other.in_links;
    in_fragment_links += other.in_fragment_links;
    prose += other.prose;
    blocks += other.blocks;
    headings += other.headings;
    images += other.images;
    fields += other.fields;
    exhibits += other.exhibits;
    return *this;
}

Amounts& Amounts::operator-=(const Amounts& other) {
    length -= other.length;
    in_links -= other.in_links;
    in_fragment_links -= other.in_fragment_links;
    prose -= other.prose;
    blocks -= other.blocks;
    headings -= other.headings;
    images -= other.images;
    fields -= other.fields;
    exhibits -= other.exhibits;
    return *this;
}

Survey::Survey(const Excerpt& page) : facts_(page.root().size()) {
    Surveyor surveyor(page, *this);
    walk(
        page.root(), [&](Node node) { return surveyor.enter(node); },
        [&](Node node) { surveyor.leave(node); });

    walk(page.root(), [&](Node node) {
        const Facts& facts = (*this)[node];
        if (node.is_text() || facts.length + facts.images == 0) {
            return false;
        }
        elements_.push_back(node);
        return true;
    });
    read_purposes(*this);
}

}  // namespace amble::dom::article
