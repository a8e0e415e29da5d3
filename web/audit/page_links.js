// A URL's links in and out. They are most of a large report, so they are read when first needed.

/**
 * Every reference, in the order of their sources. Identical ones share one object.
 * @type {() => Promise<Reference[][]>}
 */
const loadReferences = once(async () => {
    /** @type {Reference[][]} */
    const bySource = [];
    /** @type {Reference[]} */
    const lastTo = new Array(site.addresses.length);
    /** @param {Reference | UrlId} each */
    const resolve = each => {
        if (typeof each === "number") {
            return lastTo[each];
        }
        lastTo[each.to] = each;
        return each;
    };
    for await (const part of partsOf("links")) {
        part.forEach(row => bySource.push(row.map(resolve)));
    }
    return bySource;
});

/** @typedef {{other: Address, reference: Reference}} Tie A reference, seen from one of its ends. */

/** The kinds of reference that a browser loads with the page. */
const loadedKinds = new Set(
    ["frame", "image", "script", "stylesheet", "font", "media", "icon", "data"]);

/** @param {Tie} tie */
function tieRow({ other, reference }) {
    const marks = [reference.kind, reference.rel, reference.scripted && "added by a script"];
    const badges = [...new Set(marks)].map(mark => mark && badge("tone-plain foreign", mark));
    return tableRow(addressLink(other), statusBadge(other),
        element("span", "row", reference.text && element("span", "foreign", reference.text),
            ...badges));
}

/**
 * @param {string} heading
 * @param {string} column
 * @param {Tie[]} ties
 */
function tieSection(heading, column, ties) {
    return section(heading, element("span", "muted", formatCount(ties.length)), ties.length > 0
        ? tableOf("ties", [column, "Status", "Text"], ties, tieRow)
        : remark("None among the pages that were read."));
}

/** @param {Address} address */
function isBroken({ status }) {
    return status !== undefined && (status === 0 || status >= 400);
}

/** @param {Address} address */
async function linkSections(address) {
    const bySource = await loadReferences();
    /** @type {Tie[]} */
    const inward = [];
    bySource.forEach((references, source) => {
        for (const reference of references) {
            if (reference.to === address.id) {
                inward.push({ other: site.addresses[source], reference });
            }
        }
    });
    inward.sort((a, b) => (b.other.score || 0) - (a.other.score || 0));
    const outward = bySource[address.id]
        .map(reference => ({ other: site.addresses[reference.to], reference }))
        .sort((a, b) => Number(isBroken(b.other)) - Number(isBroken(a.other)));
    const files = outward.filter(tie => loadedKinds.has(tie.reference.kind || ""));
    const links = outward.filter(tie => !loadedKinds.has(tie.reference.kind || ""));
    const others = inward.filter(tie => tie.reference.kind);
    return [
        tieSection("Links in", "From", inward.filter(tie => !tie.reference.kind)),
        others.length > 0 && tieSection("Other references to it", "From", others),
        links.length > 0 && tieSection("Where it leads", "To", links),
        files.length > 0 && tieSection("Files it loads", "File", files),
    ];
}
