// Reading the file's tables.

/**
 * A URL, with how many issues of each severity it has.
 * @typedef {UrlRow & Record<Severity, number> & {id: UrlId, label: string}} Address
 */

/** @typedef {{at: Address, detail: string, fresh: boolean}} Hit One finding. */
/** @typedef {Hit[]} Cause One fault, wherever it shows. */

/**
 * What one check found at one severity.
 * @typedef {{check: Check, severity: Severity, causes: Cause[], affected: Address[]}} Issue
 */

/** @type {Summary} */
const audit = JSON.parse(byId("data", HTMLScriptElement).text);

/** `loadSite` fills these in. */
const site = {
    origin: "",
    /** @type {Address[]} */
    addresses: [],
    /** @type {Address[]} */
    pages: [],
    /** @type {Issue[]} In the order in which to fix them. */
    issues: [],
    /** @type {Fix[]} */
    fixes: [],
};

/**
 * Calls `compute` when its value is first needed.
 * @template Value
 * @param {() => Value} compute
 * @returns {() => Value}
 */
function once(compute) {
    /** @type {Value[]} */
    const kept = [];
    return () => {
        if (kept.length === 0) {
            kept.push(compute());
        }
        return kept[0];
    };
}

/**
 * The groups are in the order of their first items.
 * @template Item, Key
 * @param {Item[]} items
 * @param {(item: Item) => Key} keyOf
 */
function groupBy(items, keyOf) {
    /** @type {Map<Key, Item[]>} */
    const groups = new Map();
    for (const item of items) {
        const key = keyOf(item);
        const group = groups.get(key);
        if (group) {
            group.push(item);
        } else {
            groups.set(key, [item]);
        }
    }
    return groups;
}

/** @param {string} base64 */
function gunzip(base64) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) {
        bytes[i] = text.charCodeAt(i);
    }
    // TypeScript 4.8 has no declaration of it.
    const Decompression = Reflect.get(window, "DecompressionStream");
    const packed = /** @type {ReadableStream} */ (new Response(bytes).body);
    return new Response(packed.pipeThrough(new Decompression("gzip"))).text();
}

/**
 * Yields a table's rows a part at a time, so that a large one is never all in memory as text.
 * @param {string} table
 * @returns {AsyncGenerator<any[]>}
 */
async function* partsOf(table) {
    for (const part of document.querySelectorAll(`script[data-table="${table}"]`)) {
        const text = part.textContent || "";
        const isPacked = part.getAttribute("type") === "application/gzip";
        yield JSON.parse(isPacked ? await gunzip(text) : text);
    }
}

/** @param {string} table */
async function readTable(table) {
    const parts = [];
    for await (const part of partsOf(table)) {
        parts.push(part);
    }
    return parts.flat();
}

/**
 * A URL for display: just the path if it is on the site. Non-ASCII escapes are decoded, except for
 * invisible characters and spaces, which could disguise the address.
 * @param {string} url
 */
function labelOf(url, origin = site.origin) {
    const short = url.startsWith(`${origin}/`) ? url.slice(origin.length) : url;
    return short.replace(/(%[89A-F][0-9A-F])+/gi, escapes => {
        try {
            const text = decodeURIComponent(escapes);
            return /[\p{C}\p{Z}]/u.test(text) ? escapes : text;
        } catch (notUtf8) {
            return escapes;
        }
    });
}

/**
 * @param {Check} check
 * @param {Severity} severity
 * @param {Cause[]} causes
 * @returns {Issue}
 */
function issueOf(check, severity, causes) {
    /** @type {Set<Address>} */
    const affected = new Set();
    causes.forEach(cause => cause.forEach(hit => affected.add(hit.at)));
    return { check, severity, causes, affected: [...affected] };
}

/**
 * The issues with only those findings that `wanted` accepts.
 * @param {(hit: Hit, issue: Issue) => boolean} wanted
 */
function issuesWhere(wanted) {
    return site.issues
        .map(issue => issueOf(issue.check, issue.severity, issue.causes
            .map(cause => cause.filter(hit => wanted(hit, issue)))
            .filter(cause => cause.length > 0)))
        .filter(issue => issue.causes.length > 0);
}

/** @param {CauseRow} row */
function hitsOf(row) {
    const fresh = new Set(row.fresh);
    let id = 0;
    let detail = "";
    return row.steps.map((step, i) => {
        id += step;
        const own = row.details[i];
        detail = own === 0 ? detail : own;
        return { at: site.addresses[id], detail, fresh: fresh.has(i) };
    });
}

/** @param {(IssueRow | CauseRow)[]} rows */
function issuesFrom(rows) {
    /** @type {(IssueRow & {causes: Cause[]})[]} */
    const found = [];
    for (const row of rows) {
        if ("check" in row) {
            found.push({ ...row, causes: [] });
            continue;
        }
        const { causes } = found[found.length - 1];
        if (row.continues) {
            causes[causes.length - 1].push(...hitsOf(row));
        } else {
            causes.push(hitsOf(row));
        }
    }
    return found.map(each => issueOf(audit.checks[each.check], each.severity, each.causes));
}

async function loadSite() {
    if (!document.getElementById("end")) {
        throw new Error("the file is cut short");
    }
    /** @type {[UrlRow[], (IssueRow | CauseRow)[], Fix[]]} */
    const [urls, findings, fixes] =
        await Promise.all([readTable("urls"), readTable("findings"), readTable("fixed")]);
    // A start URL that redirects, as to https or www, leaves the site's pages at another origin.
    const home = urls.find(row => row.depth === 0 && row.seen) || urls[audit.start];
    site.origin = home.url.split("/", 3).join("/");
    site.addresses = urls.map((row, id) =>
        Object.assign(row, { id, label: labelOf(row.url), error: 0, warning: 0, notice: 0 }));
    site.pages = site.addresses.filter(address => address.kind === "page");
    site.issues = issuesFrom(findings);
    site.fixes = fixes;
    for (const { affected, severity } of site.issues) {
        affected.forEach(address => address[severity]++);
    }
}

const addressesByUrl = once(() => new Map(site.addresses.map(address => [address.url, address])));
const newIssues = once(() => issuesWhere(hit => hit.fresh));

/** @param {Issue[]} issues */
function countFindings(issues) {
    return issues.flatMap(issue => issue.causes).reduce((sum, cause) => sum + cause.length, 0);
}

/** @param {Fix[]} fixes */
function countFixed(fixes) {
    return fixes.reduce((sum, fix) => sum + fix.count, 0);
}
