// Reading the file's tables.

/**
 * A URL, with how many issues of each severity it has.
 * @typedef {UrlRow & Record<Severity, number> & {id: UrlId, label: string}} Address
 */

/**
 * A case at one of its URLs. `first` is the hit at its first URL, unless this is that one.
 * @typedef {{at: Address, detail: string, fresh: boolean, first?: Hit}} Hit
 */

/** @typedef {Hit[]} Cause One fault, wherever it shows. */

/**
 * What one check found at one severity.
 * @typedef {object} Issue
 * @property {Check} check
 * @property {Severity} severity
 * @property {number} [priority]
 * @property {Check[]} consequences
 * @property {Cause[]} causes
 * @property {Address[]} affected
 */

/** @type {Summary} */
const audit = JSON.parse(byId("data", HTMLScriptElement).text);

const shownChecks = audit.checks.filter(check => !check.hidden);

/** Where nothing can be indexed, a check that found nothing has proved little. */
const passTone = ["unread", "not indexable"].includes(audit.verdict.grade)
    ? "tone-plain" : "tone-good";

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
    /** @type {PageChange[]} */
    changes: [],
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
 * @param {Omit<Issue, "causes" | "affected">} about
 * @param {Cause[]} causes
 * @returns {Issue}
 */
function issueOf(about, causes) {
    /** @type {Set<Address>} */
    const affected = new Set();
    causes.forEach(cause => cause.forEach(hit => affected.add(hit.at)));
    return { ...about, causes, affected: [...affected] };
}

/**
 * The issues with only those findings that `wanted` accepts.
 * @param {(hit: Hit, issue: Issue) => boolean} wanted
 */
function issuesWhere(wanted) {
    return site.issues
        .map(issue => issueOf(issue, issue.causes
            .map(cause => cause.filter(hit => wanted(hit, issue)))
            .filter(cause => cause.length > 0)))
        .filter(issue => issue.causes.length > 0);
}

/**
 * @param {CauseRow} row
 * @param {Cause} cause
 */
function addHits(row, cause) {
    const fresh = new Set(row.fresh);
    let id = 0;
    row.steps.forEach((step, i) => {
        id += step;
        const own = row.details[i];
        const last = cause[cause.length - 1];
        cause.push({
            at: site.addresses[id],
            detail: typeof own === "string" ? own : last.detail,
            fresh: fresh.has(i),
            first: own === 1 ? last.first || last : undefined,
        });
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
        if (!row.continues) {
            causes.push([]);
        }
        addHits(row, causes[causes.length - 1]);
    }
    return found.map(each => issueOf({
        ...each,
        check: audit.checks[each.check],
        consequences: each.consequences.map(check => audit.checks[check]),
    }, each.causes));
}

async function loadSite() {
    if (!document.getElementById("end")) {
        throw new Error("the file is cut short");
    }
    /** @type {[UrlRow[], (IssueRow | CauseRow)[], Fix[], PageChange[]]} */
    const [urls, findings, fixes, changes] = await Promise.all(
        [readTable("urls"), readTable("findings"), readTable("fixed"), readTable("page changes")]);
    // A start URL that redirects, as to https or www, leaves the site's pages at another origin.
    const home = urls.find(row => row.depth === 0 && row.seen) || urls[audit.start];
    site.origin = home.url.split("/", 3).join("/");
    site.addresses = urls.map((row, id) =>
        Object.assign(row, { id, label: labelOf(row.url), error: 0, warning: 0, notice: 0 }));
    site.pages = site.addresses.filter(address => address.kind === "page");
    site.issues = issuesFrom(findings);
    site.fixes = fixes;
    site.changes = changes;
    for (const { affected, severity } of site.issues) {
        affected.forEach(address => address[severity]++);
    }
}

const addressesByUrl = once(() => new Map(site.addresses.map(address => [address.url, address])));
const newIssues = once(() => issuesWhere(hit => hit.fresh));

/**
 * @param {Issue[]} issues
 * @param {(hit: Hit) => boolean} wanted
 */
function countCases(issues, wanted = () => true) {
    const cases = new Set();
    issues.forEach(issue => issue.causes.forEach(cause =>
        cause.filter(wanted).forEach(hit => cases.add(hit.first || hit))));
    return cases.size;
}

/** @param {Fix[]} fixes */
function countFixed(fixes) {
    return fixes.reduce((sum, fix) => sum + fix.count, 0);
}
