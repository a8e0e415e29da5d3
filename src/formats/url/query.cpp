#include "formats/url/query.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/word_list.hpp"
#include "formats/url/percent.hpp"
#include "formats/url/suffix.hpp"

namespace amble {
namespace {

constexpr std::string_view tracking_names =
    " gclid gclsrc gbraid wbraid dclid gad_source gad_campaignid srsltid _ga _gl fbclid igshid igsh"
    " msclkid yclid twclid ttclid li_fat_id epik mc_cid mc_eid mkt_tok _hsenc _hsmi __hstc __hssc"
    " __hsfp hsctatracking oly_anon_id oly_enc_id vero_id vero_conv _openstat s_cid s_kwcid ef_id"
    " wt.mc_id wt_mc ref_src irclickid cjevent"
    " phpsessid jsessionid asp.net_sessionid cfid cftoken oscsid zenid sessid sesskey ";
constexpr auto tracking_prefixes =
    std::to_array<std::string_view>({"utm_", "amp;utm_", "mtm_", "pk_campaign", "pk_kwd",
                                     "pk_source", "pk_medium", "hsa_", "aspsessionid"});

constexpr std::string_view search_names =
    " q s query search searchterm searchterms search_term searchword searchtext search_text"
    " search_query searchquery searchstring search_api_fulltext keyword keywords suche ";
constexpr std::string_view search_pages =
    " search find suche recherche buscar searchresults search-results special:search ";

constexpr std::string_view action_words =
    " logout log-out log_out logoff signout sign-out sign_out signoff abmelden unsubscribe"
    " addtocart add-to-cart add_to_cart add2cart addtobasket add-to-basket add_to_basket"
    " add-to-wishlist add_to_wishlist remove-from-cart remove_from_cart special:userlogout ";
constexpr std::string_view action_names = " remove_item removefromcart replytocom _wpnonce ";
/// As in "?action=delete" and "/cart/add".
constexpr std::string_view verb_names = " action act do op cmd task mode ";
constexpr std::string_view containers =
    " cart basket bag wishlist compare shopping-cart shopping_cart shoppingcart warenkorb panier ";
constexpr std::string_view verbs =
    " add buy buy_now checkout clear delete destroy edit empty purge remove reply rollback"
    " submit subscribe unwatch vote ";

/// Under these, "logout" is a topic and not a command.
constexpr std::string_view manual_folders =
    " docs doc documentation manual manuals guide guides reference cli commands man tutorial"
    " tutorials howto glossary faq articles posts tag tags blob tree ";
constexpr std::string_view account_folders =
    " account accounts auth user users member members customer session sessions admin my login ";

bool is_session(const Parameter& parameter) {
    const auto [name, value] = parameter;
    const bool has_digit = std::ranges::any_of(value, is_digit);
    const bool has_letter = std::ranges::any_of(value, is_alpha);
    // These names are also used for content ids, such as a conference session or a story.
    if (is_listed(name, " sessionid session_id session-id ")) {
        return has_letter || value.size() > 9;
    }
    if (is_listed(name, " sid session sess ")) {
        const bool is_one_word = std::ranges::all_of(value, is_alnum);
        return value.size() >= 32 ||
               (is_one_word &&
                (value.size() >= 16 || (value.size() >= 6 && has_digit && has_letter)));
    }
    return name == "s" && value.size() == 32 &&
           std::ranges::all_of(value, [](char c) { return hex_value(c) >= 0; });
}

bool is_tracking(std::string_view pair) {
    const auto [name, value] = split_once(pair, '=');
    const auto begins_name = [own = name](std::string_view prefix) {
        return starts_with_ignoring_case(own, prefix);
    };
    return is_listed(name, tracking_names) || std::ranges::any_of(tracking_prefixes, begins_name) ||
           is_session({name, value});
}

/// Java puts a session id after a semicolon, and ASP.NET in a segment like "/(S(a1b2))".
std::string path_without_session(std::string_view whole) {
    std::string path(whole);
    for (std::size_t at = 0; (at = path.find(';', at)) != std::string::npos;) {
        const std::size_t size = std::min(path.find_first_of(";/", at + 1), path.size()) - at;
        if (is_tracking(std::string_view(path).substr(at + 1, size - 1))) {
            path.erase(at, size);
        } else {
            at += size;
        }
    }
    const std::size_t start = path.find("/(S(");
    if (const std::size_t end = path.find("))/", start); end != std::string::npos) {
        path.erase(start, end + 2 - start);
    }
    return path;
}

/// Removes the last segment from `path`, and returns it without its file extension.
std::string_view take_last_name(std::string_view& path) {
    path.remove_suffix(path.ends_with('/') ? 1 : 0);
    const std::string_view name = path.substr(path.rfind('/') + 1);
    path.remove_suffix(name.size());
    return name.substr(0, name.find('.'));
}

/// For a path that ends in an action's name: whether it is a page about that action.
bool only_describes_action(const Url& url, std::string_view name) {
    if (name.contains(':') || url.query()) {
        return false;
    }
    std::vector<std::string_view> folders = split(url.path(), "/");
    folders.pop_back();
    const auto is_in = [&](std::string_view list) {
        return std::ranges::any_of(folders, [list](auto one) { return is_listed(one, list); });
    };
    const bool is_article = is_in(" wiki ") && name.front() != to_lower(name.front());
    // Some frameworks give every route the suffix ".html".
    const bool is_static = is_listed(suffix_of(url), " html htm md ") && !folders.empty() &&
                           !is_in(account_folders) && !is_in(containers);
    return is_in(manual_folders) || is_article || is_static || has_non_page_suffix(url) ||
           url.host().starts_with("docs.");
}

/// Drupal without clean URLs names its pages like "/?q=about" and "/index.php?q=node/7".
bool is_route(const Url& url, const Parameter& parameter) {
    const std::string value = percent_decode(parameter.value);
    if (value.contains('/')) {
        return !value.starts_with("search/");
    }
    const bool is_front = url.path() == "/" || url.path().ends_with("/index.php");
    return is_front && parameter.name == "q" && std::ranges::all_of(value, is_unreserved);
}

/// As in "?action=delete", "?add-to-cart=7" and "?route=account/logout".
bool is_acting_parameter(const Parameter& parameter) {
    const auto [name, value] = parameter;
    const std::string_view last_word = value.substr(value.find_last_of("/.") + 1);
    return is_listed(name, action_words) || is_listed(name, action_names) ||
           (names_a_verb(parameter) && is_listed(value, verbs)) ||
           (is_listed(last_word, action_words) &&
            (names_a_verb(parameter) || is_listed(name, " q route r page main_page title ")));
}

/// As `is_action`, for a URL in its normal form.
bool acts(const Url& url) {
    std::string_view path = url.path();
    std::string_view last = take_last_name(path);
    if (std::ranges::all_of(last, is_digit)) {
        last = take_last_name(path);  // As in "/cart/add/17".
    }
    if (is_listed(last, action_words) ||
        (is_listed(take_last_name(path), containers) && is_listed(last, verbs))) {
        return !only_describes_action(url, last);
    }
    const bool is_container = is_listed(last, containers);
    return url.query() && std::ranges::any_of(parameters_of(url), [&](const Parameter& parameter) {
               // As in "/cart?add=3" and "/cart?remove_id=3".
               const auto verb = parameter.name.substr(0, parameter.name.find_first_of("_-[%"));
               return (is_container && is_listed(verb, verbs)) || is_acting_parameter(parameter);
           });
}

}  // namespace

std::vector<Parameter> parameters_of(const Url& url) {
    std::vector<Parameter> parameters;
    for (const std::string_view pair : split(url.query().value_or(""), "&;")) {
        const auto [name, value] = split_once(pair, '=');
        parameters.push_back({name, value});
    }
    return parameters;
}

Url without_tracking(Url url) {
    if (!url.query() && !url.path().contains(';') && !url.path().contains('(')) {
        return url;
    }
    std::string target = path_without_session(url.path());
    char joint = '?';
    for (const std::string_view pair : split(url.query().value_or(""), "&")) {
        if (!is_tracking(pair)) {
            target.append(1, std::exchange(joint, '&')).append(pair);
        }
    }
    return target == url.target() ? url : Url::parse(url.origin() + target).value_or(url);
}

bool is_search(const Url& url) {
    if (!url.query()) {
        return false;
    }
    std::string_view path = url.path();
    return is_listed(take_last_name(path), search_pages) ||
           std::ranges::any_of(parameters_of(url), [&](const Parameter& parameter) {
               // One letter and a number is an offset, a section or a size, as in "?s=20".
               const bool is_number =
                   parameter.name.size() == 1 && std::ranges::all_of(parameter.value, is_digit);
               return is_listed(parameter.name, search_names) && !parameter.value.empty() &&
                      !is_number && !is_route(url, parameter);
           });
}

bool is_action(const Url& url) {
    return url.target().contains('%') ? acts(url.normalized()) : acts(url);
}

bool names_a_verb(const Parameter& parameter) {
    return is_listed(parameter.name, verb_names);
}

}  // namespace amble
