// Structured data in its three syntaxes, and tags for sharing.

#include "jobs/audit/checks/cases.hpp"

namespace amble::audit::test {
namespace {

Reply with_json_ld(const std::string& json) {
    return {.head = "<script type='application/ld+json'>" + json + "</script>"};
}

Reply with_item(const std::string& members) {
    return with_json_ld(R"({"@context": "https://schema.org", )" + members + "}");
}

void add_structured_data(Cases& c) {
    c.check("structured-data-unparseable");
    c.fires("/a", "stops being JSON", {with_item(R"("@type": "Person",)")});
    c.fires("/a", "empty", {with_json_ld(" ")});
    c.quiet({with_json_ld("/*<![CDATA[*/ {} /*]]>*/"),
             Reply{.at = "/b", .head = "<script>{</script>"}});
    c.quiet({with_json_ld(repeated("[", 50'000) + repeated("]", 50'000))});

    c.check("structured-data-invalid");
    c.fires("/a", "no @context", {with_json_ld(R"({"@type": "Person"})")});
    c.fires("/a", "no @type", {with_item(R"("name": "Ann")")});
    c.fires("/a", "no type \"Persn\"", {with_item(R"("@type": "Persn")")});
    c.fires("/a", "no property \"nmae\"",
            {with_item(R"("@type": "Book", "author": {"nmae": "Ann"})")});
    c.fires("/a", "no type \"Bok\"",
            {Reply{.body = "<p itemscope itemtype=https://schema.org/Bok>"}});
    c.quiet({with_item(R"("@graph": [{"@type": ["WebSite", "Thing"], "publisher": {"@id": "#us"},
        "potentialAction": {"@type": "SearchAction", "query-input": "required"}}])")});
    c.quiet({with_json_ld(R"({"@context": "https://other.test/terms", "@type": "Teapot"})")});

    c.check("structured-data-incomplete");
    c.fires("/a", "The Product has no name",
            {with_item(R"("@type": "Product", "offers": {"price": 1})")});
    c.fires("/a", "The Event has no startDate",
            {with_item(R"("@graph": [{"@type": "Event", "name": "Fair", "location": "Hall"}])")});
    c.quiet({with_item(R"("@type": "Recipe", "name": "Tea", "image": "/tea.png",
        "about": {"@type": "Product", "name": "Leaves"})")});

    c.check("social-tags-missing");
    c.fires("/a", "Missing: og:image, twitter:card.",
            {Reply{.source = "<meta property=og:title content=T>"}});
    c.quiet({Reply{}});
}

Reply offering(const std::string& members) {
    return with_item(R"("@type": "Product", "name": "Rye", "offers": {"@type": "Offer", )" +
                     members + "}");
}

void add_required_properties(Cases& c) {
    c.check("structured-data-incomplete");
    c.fires("/a", "The Offer has no price", {offering(R"("priceCurrency": "GBP")")});
    c.quiet({offering(R"("priceSpecification": {"price": 0})")});
    c.fires("/a", "The Bakery has no address", {with_item(R"("@type": "Bakery", "name": "Rye")")});
    c.quiet({with_item(R"("@type": "Article")")});
    const std::string product =
        R"({"@type": "Product", "name": "Rye", "offers": {"@id": "#o"}, "review": {"@id": "#r"}})";
    c.fires("/a", "The Offer has no price",
            {with_item(R"("@graph": [)" + product +
                       R"(, {"@id": "#o", "@type": "Offer", "sku": "1"}])")});
    c.quiet({with_item(R"("@graph": [)" + product +
                       R"(, {"@id": "#r", "@type": "Review", "author": "Ann"}])")});
    const auto trail = [](const std::string& crumbs) {
        return with_item(R"("@type": "BreadcrumbList", "itemListElement": [)" + crumbs + "]");
    };
    const std::string last = R"({"@type": "ListItem", "position": 2, "name": "Rye"})";
    c.fires("/a", "The ListItem has no item", {trail(last + "," + last)});
    c.fires("/a", "The ListItem has no position", {trail(R"({"@type": "ListItem", "item": "/"})")});
    c.quiet({trail(
        R"({"@type": "ListItem", "position": 1, "item": {"@id": "/", "name": "Home"}},)" + last)});

    const std::string microdata =
        "<div itemscope itemtype=https://schema.org/Product><b itemprop=name>Rye</b>"
        "<p itemprop=offers itemscope itemtype=https://schema.org/Offer>";
    const std::string rdfa =
        "<div vocab=https://schema.org/ typeof=Product><b property=name>Rye</b><p property=offers "
        "typeof=Offer>";
    const std::string prefixed =
        "<div typeof=schema:Product><b property=schema:name>Rye</b><div rel=schema:offers><p "
        "typeof=schema:Offer>";
    for (const auto& [start, price] :
         {std::pair{microdata, "itemprop=price"}, std::pair{rdfa, "property=price"},
          std::pair{prefixed, "property=schema:price"}}) {
        c.check("structured-data-incomplete");
        c.fires("/a", "The Offer has no price or priceSpecification.price.\n",
                {Reply{.body = start}});
        c.quiet({Reply{.body = start + "<b " + price + ">4</b>"}});
        c.check("structured-data-value-invalid");
        c.fires("/a", "£4", {Reply{.body = start + "<b " + price + ">£4</b>"}});
        c.quiet({Reply{.body = start + "<b content=4 " + price + ">£4</b>"}});
    }
}

void add_values(Cases& c) {
    c.check("structured-data-value-invalid");
    for (const char* member :
         {R"("price": "4,99")", R"("price": -1)", R"("priceCurrency": "UKP")",
          R"("availability": "In stock")", R"("availability": "https://schema.org/Monday")",
          R"("validFrom": "31/05/2024")", R"("validFrom": "2023-02-29")",
          R"("url": "www.site.test/a")", R"("duration": "5 min")"}) {
        c.fires("/a", "of the Offer is", {offering(member)});
    }
    c.quiet({offering(
        R"("price": 4.5, "priceCurrency": "GBP", "availability": "InStock", "url": "/a", "duration": "PT5M",
        "itemCondition": "http://schema.org/NewCondition", "validFrom": "2024-02-29T09:00:00+01:00")")});
    const auto rated = [](const std::string& value) {
        return with_item(R"("@type": "Rating", "ratingValue": )" + value);
    };
    c.fires("/a", "from 1 to 5", {rated("8")});
    c.fires("/a", "4,4", {rated(R"("4,4")")});
    for (const char* value : {R"(8, "bestRating": "10")", R"("60%")", R"("6 / 10")"}) {
        c.quiet({rated(value)});
    }

    c.check("resource-broken");
    c.fires("/a", "/lost.png answers 404", {offering(R"("image": ["/lost.png"])")});
}

}  // namespace

void add_schema_cases(Cases& cases) {
    add_structured_data(cases);
    add_required_properties(cases);
    add_values(cases);
}

}  // namespace amble::audit::test
