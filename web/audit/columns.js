// The columns of the table of pages.

/**
 * @typedef {object} Column
 * @property {string} label
 * @property {(address: Address) => string | number | undefined} value What it is sorted by.
 * @property {(address: Address) => Child} [cell] By default, the value.
 * @property {(address: Address) => string} [exported] By default, the value.
 * @property {"number" | "prose"} [style] A number sorts from the largest down at first.
 */

/**
 * @param {string} label
 * @param {(address: Address) => number | undefined} value
 * @returns {Column}
 */
function numberColumn(label, value, format = formatCount) {
    /** @param {Address} address */
    const cell = address => {
        const number = value(address);
        return number !== undefined && format(number);
    };
    return { label, value, cell, style: "number" };
}

/**
 * @param {string} label
 * @param {"title" | "description" | "h1"} field
 * @returns {Column}
 */
function textColumn(label, field) {
    return { label, value: ({ seen }) => seen && (seen[field] || ""), style: "prose" };
}

/**
 * @param {string} label
 * @param {"title" | "description"} field
 */
function lengthColumn(label, field) {
    return numberColumn(label, ({ seen }) => seen && [...(seen[field] || "")].length);
}

/** @param {Address} address */
function redirectTarget({ redirect }) {
    return redirect === undefined ? undefined : site.addresses[redirect];
}

/** @param {Address} address */
function addressCell(address) {
    const link = addressLink(address);
    link.classList.add("stop");
    const target = redirectTarget(address);
    const gloss = target ? `→ ${target.label}` : titleOf(address) || address.reason;
    return element("div", "", link, gloss && element("div", "gloss foreign", gloss));
}

/** No page has this many issues of one severity, so one number can order pages by all three. */
const issueWeight = 1000;

/** @type {Record<string, Column>} */
const columns = {
    url: {
        label: "Address",
        value: ({ label }) => label,
        cell: addressCell,
        exported: ({ url }) => url,
        style: "prose",
    },
    status: { label: "Status", value: ({ status }) => status, cell: statusBadge },
    indexing: {
        label: "Indexability",
        value: address => (indexabilityOf(address) || { label: undefined }).label,
    },
    issues: {
        label: "Issues",
        value: ({ error, warning, notice }) =>
            (error * issueWeight + warning) * issueWeight + notice,
        cell: issueCounts,
        exported: address => severityNames.map(name => counted(address[name], name)).join(", "),
        style: "number",
    },
    depth: numberColumn("Depth", ({ depth }) => depth),
    inlinks: numberColumn("Links in", ({ inlinks }) => inlinks || 0),
    outlinks: numberColumn("Links out", ({ outlinks }) => outlinks),
    score: numberColumn("Link score", ({ score }) => score),
    wait: numberColumn("Response", ({ ms }) => ms, formatWait),
    size: numberColumn("Size", ({ size }) => size, formatBytes),
    type: { label: "Type", value: ({ type }) => type },
    title: textColumn("Title", "title"),
    titleLength: lengthColumn("Title length", "title"),
    description: textColumn("Description", "description"),
    descriptionLength: lengthColumn("Description length", "description"),
    h1: textColumn("Main heading", "h1"),
    words: numberColumn("Words", ({ seen }) => seen && seen.words),
    canonical: {
        label: "Canonical",
        value: ({ seen }) => seen && labelOf(seen.canonical || ""),
        exported: ({ seen }) => (seen && seen.canonical) || "",
        style: "prose",
    },
    sitemap: { label: "In a sitemap", value: ({ sitemap }) => (sitemap ? "Yes" : "No") },
    language: { label: "Language", value: ({ language }) => language },
    segment: { label: "Segment", value: ({ segment }) => segment },
    lcp: numberColumn("Lab LCP", ({ lab }) => lab && lab.lcp, formatWait),
    cls: numberColumn("Lab CLS", ({ lab }) => lab && lab.cls, formatShift),
    tbt: numberColumn("Lab blocking time", ({ lab }) => lab && lab.tbt, formatWait),
};

/** @type {Record<string, string[]>} The keys of the columns that follow the address. */
const columnSets = {
    summary: ["status", "indexing", "issues", "depth", "inlinks", "score", "wait"],
    content: ["title", "titleLength", "description", "descriptionLength", "h1", "words"],
    indexing: ["status", "indexing", "canonical", "sitemap", "language"],
    links: ["status", "depth", "inlinks", "outlinks", "score"],
    delivery: ["status", "type", "size", "wait", ...(audit.lab ? ["lcp", "cls", "tbt"] : [])],
};

if (audit.segments.length > 0) {
    columnSets.summary.unshift("segment");
}

audit.extractions.forEach((label, i) => {
    columns[`extracted${i}`] = {
        label,
        value: ({ extracted }) => extracted && (extracted[i] || []).join(" | "),
        style: "prose",
    };
    columnSets.extracted = [...(columnSets.extracted || []), `extracted${i}`];
});

/**
 * @param {Column} column
 * @param {Address} address
 */
function cellOf(column, address) {
    const content = column.cell ? column.cell(address) : String(column.value(address) || "");
    return column.style === "prose" ? element("div", "clamped foreign", content) : content;
}

/**
 * Those without a value come last in either direction, and ties keep their order.
 * @param {Address[]} addresses
 * @param {Column} column
 * @param {boolean} descending
 */
function sortedBy(addresses, column, descending) {
    const known = [];
    const unknown = [];
    for (const address of addresses) {
        const value = column.value(address);
        if (value === undefined) {
            unknown.push(address);
        } else {
            known.push({ address, key: value });
        }
    }
    const sign = descending ? -1 : 1;
    known.sort(({ key: a }, { key: b }) => sign * (typeof a === "number" && typeof b === "number"
        ? a - b : compareNaturally(String(a), String(b))));
    return known.map(({ address }) => address).concat(unknown);
}

/**
 * A spreadsheet would run a text that starts like a formula, so that gets an apostrophe.
 * @param {string | number | undefined} value
 */
function csvField(value) {
    if (typeof value !== "string") {
        return value === undefined ? "" : String(value);
    }
    return `"${value.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replace(/"/g, '""')}"`;
}

/**
 * With every column, and a byte order mark so that Excel reads it as UTF-8.
 * @param {Address[]} addresses
 */
function csvOf(addresses) {
    const all = Object.values(columns);
    const rows = addresses.map(address =>
        all.map(column => (column.exported || column.value)(address)));
    const lines = [all.map(column => column.label), ...rows].map(row => row.map(csvField).join());
    return `\ufeff${lines.join("\r\n")}\r\n`;
}
