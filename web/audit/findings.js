// Every issue, with each of its causes once and the URLs that have it.

const causeBatches = { first: 10, then: 100 };
const hitBatches = { first: 3, then: 100 };

/** @param {Issue} issue */
function reachOf(issue) {
    return `${counted(countCases([issue]), "case")} on ${countAddresses(issue.affected)}`;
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
    return factList("advice", [["Why it matters", check.why], ["How to fix it", check.fix],
        ["Source", check.source && pageLink(check.source)]]);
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
    const fresh = countCases([issue], hit => hit.fresh);
    const text = fresh === countCases([issue]) ? "New" : `${formatCount(fresh)} new`;
    return fresh > 0 && badge("tone-note", text);
}

/** @param {Issue} issue */
function issueSummary(issue) {
    return entrySummary(severityBadge(issue.severity), issue.check.title, newsBadge(issue),
        element("span", "reach", reachOf(issue)));
}

/**
 * @param {Issue} issue
 * @param {boolean} open
 */
function issueEntry(issue, open) {
    const { check, causes } = issue;
    const entry = disclosure(issueSummary(issue), () => [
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

/**
 * With every URL. Those with the same evidence share a paragraph.
 * @param {Cause} cause
 */
function printedCause(cause) {
    return [...groupBy(cause, hit => hit.detail)].map(([detail, hits]) => {
        const places = element("div", "places run-in");
        hits.forEach(hit => places.append(addressLink(hit.at), " "));
        return element("div", "cause", element("div", "claim", evidence(detail),
            hits.some(hit => hit.fresh) && badge("tone-note", "New")), places);
    });
}

/** @param {Issue[]} issues */
function printedIssues(issues) {
    return element("div", "card entries", ...issues.map(issue => {
        const causes = element("div", "causes");
        issue.causes.flatMap(printedCause).forEach(cause => causes.append(cause));
        return disclosure(issueSummary(issue), () => [advice(issue.check), causes], true);
    }));
}

/**
 * A term may be in the check's name, the evidence or the URL.
 * @param {Term[]} terms
 * @param {string} segment Empty for any.
 */
function issuesMatching(terms, segment) {
    if (terms.length === 0 && segment === "") {
        return site.issues;
    }
    const names = new Map(site.issues.map(({ check }) =>
        [check, `${check.title}\n${check.id}`.toLowerCase()]));
    return issuesWhere(({ at, detail }, { check }) => ["", at.segment || "="].includes(segment)
        && matchesAll(terms, names.get(check) || "", detail.toLowerCase(), searchedAddress(at)));
}

/**
 * @param {URLSearchParams} query
 * @returns {View}
 */
function findingsView(query) {
    const search = searchField("Filter by issue, evidence or address", query.get("q") || "");
    const severityMenu = menuOf("severity", "Severity", [["", "Any severity"],
        ...severityNames.map(name => [name, `${severities[name].label}s`])], query);
    const families = [...new Set(shownChecks.map(check => check.family))];
    const familyMenu = menuOf("family", "Area",
        [["", "Any area"], ...families.map(family => [family, family])], query);
    const segmentMenu = menuOf("segment", "Segment",
        [["", "Any segment"], ...segmentClasses.map(each => [each.value, each.label])], query);
    segmentMenu.hidden = audit.segments.length === 0;
    const tally = element("p", "remark tally");
    tally.setAttribute("role", "status");
    const list = element("div", "");
    /** @type {Issue[]} */
    let issues = [];

    /** @param {string | null} wanted The check to open. */
    function show(wanted) {
        issues = issuesMatching(searchTerms(search.value), segmentMenu.value).filter(issue =>
            [issue.severity, ""].includes(severityMenu.value)
            && [issue.check.family, ""].includes(familyMenu.value));
        tally.textContent = issues.length === 0
            ? (site.issues.length > 0 ? "Nothing matches." : "The checks found nothing to fix.")
            : `${counted(issues.length, "issue")} with ${counted(countCases(issues), "case")}`
                + ", the gravest and most harmful first.";
        list.hidden = issues.length === 0;
        list.replaceChildren(issueList(issues,
            issue => (wanted ? issue.check.id === wanted : issue === issues[0])));
    }

    const filters =
        element("div", "row filters no-print", search, severityMenu, familyMenu, segmentMenu);
    filters.setAttribute("role", "search");
    filters.addEventListener("input", () => {
        rememberRoute("findings", { q: search.value, severity: severityMenu.value,
            family: familyMenu.value, segment: segmentMenu.value });
        show(null);
    });
    show(query.get("open"));
    const opened = query.has("open") ? list.querySelector("[open] > summary") : null;
    const printed = () => [remark(tally.textContent || ""), printedIssues(issues)];
    return { title: "Findings", content: [filters, tally, list], focus: opened, printed };
}
