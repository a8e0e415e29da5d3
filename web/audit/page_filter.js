// Choosing the rows of the table of pages.

/** The values of `kind` in a route, and what each shows. */
const addressKinds = [
    ["", "Pages"],
    ["file", "Files"],
    ["outside", "Other sites"],
    ["unfetched", "Found but not read"],
    ["all", "All URLs"],
];

/** @type {string[]} By `UrlId`. */
const searchedAddresses = [];
/** @type {string[]} */
const searchedTexts = [];

/**
 * Both as shown and as it would be pasted.
 * @param {Address} address
 */
function searchedAddress({ id, url, label }) {
    if (!searchedAddresses[id]) {
        searchedAddresses[id] = `${url}\n${label}`.toLowerCase();
    }
    return searchedAddresses[id];
}

/** @param {Address} address */
function searchedText(address) {
    if (!searchedTexts[address.id]) {
        const { seen, extracted = [] } = address;
        const texts = seen ? [seen.title, seen.description, seen.h1, ...extracted.flat()] : [];
        searchedTexts[address.id] = [searchedAddress(address), ...texts].join("\n").toLowerCase();
    }
    return searchedTexts[address.id];
}

/** @param {string} kind */
function addressesOfKind(kind) {
    // A probe, such as a guess at a sitemap's path, is of interest only if it showed a fault.
    return site.addresses.filter(address => (kind === "all"
        ? address.kind !== "probe" || address.error + address.warning + address.notice > 0
        : address.kind === (kind || "page")));
}

/**
 * @param {Address[]} addresses
 * @param {Record<string, string>} filter By the names of the controls of `filterControls`.
 */
function matchingAddresses(addresses, filter) {
    const terms = searchTerms(filter.q);
    const chosen = Object.values(facets).filter(facet => filter[facet.name]);
    const affected = new Set(site.issues
        .filter(issue => issue.check.id === filter.check)
        .flatMap(issue => issue.affected));
    return addresses.filter(address => (!filter.check || affected.has(address))
        && chosen.every(facet => {
            const bucket = facet.bucketOf(address);
            return bucket && bucket.value === filter[facet.name];
        })
        && (terms.length === 0 || matchesAll(terms, searchedText(address))));
}

/** @param {URLSearchParams} query */
function filterControls(query) {
    const search = searchField(
        "Filter by address, title or description: shoes -sale ^/blog/", query.get("q") || "");
    search.name = "q";
    const checks = [...new Set(site.issues.map(issue => issue.check))];
    return [
        search,
        menuOf("kind", "Kind of URL", addressKinds, query),
        menuOf("check", "Issue",
            [["", "Any issue"], ...checks.map(check => [check.id, check.title])], query),
        ...Object.values(facets).map(({ name, label, buckets }) => menuOf(name, label, [
            ["", `Any ${label.toLowerCase()}`],
            ...buckets.map(bucket => [bucket.value, bucket.label]),
        ], query)),
    ];
}
