// One URL's own view.

const mostStepsShown = 6;
const noticesShown = 3;

/** @param {Address} address */
function wayTo(address) {
    /** @type {Child[]} */
    const steps = [];
    for (let id = address.parent; id !== undefined; id = site.addresses[id].parent) {
        steps.push(addressLink(site.addresses[id]));
    }
    steps.reverse();
    if (steps.length > mostStepsShown) {
        steps.splice(1, steps.length - mostStepsShown + 1, "…");
    }
    return steps.length > 0 && remark("Reached by way of ",
        ...steps.flatMap((step, i) => (i > 0 ? [" › ", step] : [step])));
}

/** @param {Address} address */
function pageHead(address) {
    const indexability = address.kind !== "file" && address.status && indexabilityOf(address);
    const target = redirectTarget(address);
    /** @type {(key: string) => [string, Child]} */
    const figure = key => [columns[key].label, cellOf(columns[key], address)];
    return element("div", "card padded page-head",
        element("h2", "foreign", titleOf(address) || address.label),
        element("p", "row", statusBadge(address),
            indexability ? badge(indexability.tone, indexability.label) : undefined,
            pageLink(address.url)),
        target && element("p", "", "Redirects to ", addressLink(target)),
        address.reason && element("p", "foreign", capitalised(address.reason)),
        wayTo(address),
        factList("stats", ["depth", "inlinks", "outlinks", "score", "words", "size", "wait"]
            .map(figure)));
}

/** @param {Issue} issue With one URL's findings only. */
function ownIssueItem({ check, severity, causes }) {
    const title = routeLink(routeTo("findings", { open: check.id }), "stop", check.title);
    const lines = appendInBatches(element("div", "places"), causes.flat(), hit =>
        element("div", "", evidence(hit.detail), " ", hit.fresh && badge("tone-note", "New")),
    hitBatches);
    return element("article", "", element("span", "mark", severityBadge(severity)),
        element("div", "", element("h3", "", title), lines, remark(check.fix)));
}

/** @param {Address} address */
function ownFindings(address) {
    const issues = issuesWhere(hit => hit.at === address);
    if (issues.length === 0) {
        return address.kind === "page" && section("Findings", undefined, remark("None."));
    }
    // Notices that every page has would push the page's links out of sight.
    const first = address.error + address.warning + noticesShown;
    return section("Findings", issueCounts(address), appendInBatches(
        element("div", "card entries own-issues"), issues, ownIssueItem, { first, then: 100 }));
}

/**
 * @param {Address} address
 * @param {Snapshot} seen
 */
function snippetSection(address, seen) {
    const [scheme, , host, ...path] = labelOf(address.url.split("?")[0], "").split("/");
    const trail = [`${scheme}//${host}`, ...path.filter(Boolean)].join(" › ");
    const title = element("div", "headline foreign", seen.title || seen.h1 || host);
    const description = element("div", "blurb foreign", seen.description
        || element("em", "", "No description, so the search engine picks text from the page."));
    title.dir = description.dir = "auto";
    return section("In search results", undefined,
        element("div", "card padded snippet", element("div", "trail foreign", trail), title,
            description),
        remark(address.indexability === "indexable"
            ? "A likeness. Search engines may reword both title and description."
            : "This page is not indexable, so it should not appear in search."));
}

/** @param {string | undefined} text */
function textWithLength(text) {
    return element("span", "", textOrNone(text),
        text && element("span", "muted", ` (${counted([...text].length, "character")})`));
}

/**
 * @param {Address} address
 * @param {Snapshot} seen
 */
function factsSection(address, seen) {
    const extracted = address.extracted || [];
    /** @type {[string, Child][]} */
    const extractions = audit.extractions.map((name, i) =>
        [name, textOrNone((extracted[i] || []).join(" | "))]);
    return section("Details", undefined, factList("card facts", [
        ["Title", textWithLength(seen.title)],
        ["Description", textWithLength(seen.description)],
        ["Main heading", textOrNone(seen.h1)],
        ["Canonical", seen.canonical === address.url ? "This page" : textOrNone(seen.canonical)],
        ["Robots directives", directivesOf(seen)],
        ["Language", textOrNone(address.language)],
        ["In a sitemap", address.sitemap ? "Yes" : "No"],
        ["Segment", address.segment],
        ...extractions,
    ]));
}

/**
 * A place that is filled once its table has been read.
 * @param {Promise<Child[]>} content
 */
function later(content) {
    const place = element("div", "", remark("Loading…"));
    place.setAttribute("aria-busy", "true");
    content.then(children => place.replaceWith(element("div", "parts", ...children)), showFailure);
    return place;
}

/**
 * @param {URLSearchParams} query
 * @returns {View}
 */
function pageView(query) {
    const address = addressesByUrl().get(query.get("url") || "");
    if (!address) {
        return { title: "Page", content: [element("p", "notice", "There is no such page.")] };
    }
    const { seen } = address;
    return {
        title: address.label,
        tab: "pages",
        content: [
            pageHead(address),
            seen && element("div", "halves", snippetSection(address, seen),
                factsSection(address, seen)),
            ownFindings(address),
            labSection([address]),
            later(Promise.all([renderingSection(address), screenshotSection(address)])),
            later(linkSections(address)),
        ],
    };
}
