// Every issue, with each of its causes once and the URLs that have it.

const causeBatches = { first: 10, then: 100 };
const hitBatches = { first: 3, then: 100 };

/**
 * How many URLs have an issue, and how many distinct causes if that says more.
 * @param {Issue} issue
 */
function reachOf({ causes, affected }) {
    const where = countAddresses(affected);
    const isPlain = causes.length === 1 || causes.length === affected.length;
    return isPlain ? where : `${counted(causes.length, "case")} on ${where}`;
}

/** @param {Cause} cause */
function causeItem(cause) {
    const shared = cause[0].detail;
    const isAllNew = cause.every(hit => hit.fresh);
    const places = appendInBatches(element("div", "places"), cause, hit =>
        element("div", "", addressLink(hit.at), " ",
            hit.fresh && !isAllNew && badge("tone-note", "New"), " ",
            hit.detail !== shared && element("span", "foreign muted", `· ${hit.detail}`)),
    hitBatches);
    const affected = [...new Set(cause.map(hit => hit.at))];
    return element("div", "cause",
        element("div", "claim", evidence(shared), isAllNew && badge("tone-note", "New"),
            affected.length > 1 && badge("tone-plain", countAddresses(affected))),
        places);
}

/** @param {Check} check */
function advice(check) {
    return factList("advice", [["Why it matters", check.why], ["How to fix it", check.fix]]);
}

/**
 * @param {Child} mark
 * @param {string} title
 * @param {Child[]} asides
 */
function entrySummary(mark, title, ...asides) {
    return element("summary", "stop", element("span", "mark", mark),
        element("span", "title", title), ...asides);
}

/** @param {Issue} issue */
function newsBadge(issue) {
    const fresh = issue.causes.reduce((sum, cause) => sum + cause.filter(h => h.fresh).length, 0);
    const text = fresh === countFindings([issue]) ? "New" : `${formatCount(fresh)} new`;
    return fresh > 0 && badge("tone-note", text);
}

/**
 * @param {Issue} issue
 * @param {boolean} open
 */
function issueEntry(issue, open) {
    const { check, severity, causes } = issue;
    const summary = entrySummary(severityBadge(severity), check.title, newsBadge(issue),
        element("span", "reach", reachOf(issue)));
    const entry = disclosure(summary, () => [
        advice(check),
        appendInBatches(element("div", "causes"), causes, causeItem, causeBatches),
        element("p", "row spread remark no-print",
            routeLink(routeTo("pages", { kind: "all", check: check.id }), "", "Show in the table"),
            element("span", "", `${check.family} · `, element("code", "", check.id))),
    ], open);
    entry.dataset.check = check.id;
    return entry;
}

/**
 * @param {Issue[]} issues
 * @param {(issue: Issue) => boolean} isOpen
 */
function issueList(issues, isOpen) {
    return element("div", "card entries", ...issues.map(issue => issueEntry(issue, isOpen(issue))));
}

/** @param {Issue[]} issues */
function printedIssues(issues) {
    return issueList(issues, () => true);
}

/**
 * A word may be in the check's name, the evidence or the URL.
 * @param {string[]} words
 */
function issuesMatching(words) {
    if (words.length === 0) {
        return site.issues;
    }
    const wordsLeft = new Map(site.issues.map(({ check }) => {
        const name = `${check.title} ${check.id}`.toLowerCase();
        return [check, words.filter(word => !name.includes(word))];
    }));
    return issuesWhere(({ at, detail }, { check }) => (wordsLeft.get(check) || []).every(word =>
        detail.toLowerCase().includes(word) || searchedAddress(at).includes(word)));
}

/**
 * @param {URLSearchParams} query
 * @returns {View}
 */
function findingsView(query) {
    const search = searchField("Filter by issue, evidence or address", query.get("q") || "");
    const severityMenu = menuOf("severity", "Severity", [["", "Any severity"],
        ...severityNames.map(name => [name, `${severities[name].label}s`])], query);
    const families = [...new Set(audit.checks.map(check => check.family))];
    const familyMenu = menuOf("family", "Area",
        [["", "Any area"], ...families.map(family => [family, family])], query);
    const tally = element("p", "remark tally");
    tally.setAttribute("role", "status");
    const list = element("div", "");

    /** @param {string | null} wanted The check to open. */
    function show(wanted) {
        const issues = issuesMatching(searchWords(search.value)).filter(issue =>
            [issue.severity, ""].includes(severityMenu.value)
            && [issue.check.family, ""].includes(familyMenu.value));
        tally.textContent = issues.length === 0
            ? (site.issues.length > 0 ? "Nothing matches." : "The checks found nothing to fix.")
            : `${counted(issues.length, "issue")} with ${counted(countFindings(issues), "finding")}`
                + ", the gravest and most widespread first.";
        list.hidden = issues.length === 0;
        list.replaceChildren(issueList(issues,
            issue => (wanted ? issue.check.id === wanted : issue === issues[0])));
    }

    const filters = element("div", "row filters no-print", search, severityMenu, familyMenu);
    filters.setAttribute("role", "search");
    filters.addEventListener("input", () => {
        rememberRoute("findings",
            { q: search.value, severity: severityMenu.value, family: familyMenu.value });
        show(null);
    });
    show(query.get("open"));
    const opened = query.has("open") ? list.querySelector("[open] > summary") : null;
    return { title: "Findings", content: [filters, tally, list], focus: opened };
}
