// The first view: how the site stands, and what to fix first.

const firstIssuesShown = 5;

function noticeBoxes() {
    return audit.notices.map(({ warning, text }) =>
        element("p", `notice foreign ${warning ? "tone-warn" : "tone-info"}`, text));
}

/** @type {Record<string, string>} By the verdict's grade. */
const verdictTones = { "sound": "tone-good", "has warnings": "tone-warn" };

function healthTile() {
    const { grade, text, score } = audit.verdict;
    if (grade === "unread") {
        return element("div", "card tile health", element("strong", "", "No page was read"));
    }
    const tone = verdictTones[grade] || "tone-bad";
    const heading = grade === "not indexable" ? "Cannot be indexed" : "Pages free of errors";
    return element("div", "card tile health", ring(score, tone),
        element("span", "", element("strong", "", heading), remark(text)));
}

/**
 * @param {Severity} severity
 * @param {string} advice
 */
function severityTile(severity, advice) {
    const issues = site.issues.filter(issue => issue.severity === severity);
    const affected = site.addresses.filter(address => address[severity] > 0);
    const { label, tone } = severities[severity];
    return routeLink(routeTo("findings", { severity }),
        `card tile ${issues.length > 0 ? tone : "tone-plain"}`,
        element("span", "figure", formatCount(issues.length)),
        element("strong", "", issues.length === 1 ? label : `${label}s`),
        remark(issues.length === 0 ? "None found" : `${advice}: ${counted(issues.length, "issue")} `
            + `with ${counted(countCases(issues), "case")}, on ${countAddresses(affected)}`));
}

function progressLine() {
    return audit.previous && element("p", "card progress",
        `Since the audit of ${formatTime(audit.previous.at)}: `,
        badge(passTone, `${counted(countFixed(site.fixes), "case")} fixed`), " ",
        badge("tone-note", `${formatCount(countCases(newIssues()))} new`), " ",
        routeLink(routeTo("changes"), "no-print", "See what changed"));
}

/** @param {Cause} cause */
function example(cause) {
    const others = new Set(cause.map(hit => hit.at)).size - 1;
    return element("p", "example", evidence(cause[0].detail), " ",
        element("span", "muted", "Found at ", addressLink(cause[0].at),
            others > 0 && ` and ${counted(others, "other")}`));
}

/** @param {Issue} issue */
function priorityItem(issue) {
    const { check, severity, causes, consequences } = issue;
    const title = routeLink(routeTo("findings", { open: check.id }), "stop", check.title);
    return element("li", severities[severity].tone,
        element("div", "row", element("h3", "", title), severityBadge(severity),
            newsBadge(issue), element("span", "reach", reachOf(issue))),
        element("p", "", element("span", "muted", check.why), " ", check.fix),
        example(causes[0]),
        consequences.length > 0 && remark("It also shows as: ", ...consequences.flatMap(
            (other, i) => [i > 0 && " · ",
                routeLink(routeTo("findings", { open: other.id }), "", other.title)])));
}

function priorities() {
    const all = routeLink(routeTo("findings"), "no-print",
        `All ${counted(site.issues.length, "issue")}`);
    const items = site.issues.filter(issue => issue.priority).slice(0, firstIssuesShown)
        .map(priorityItem);
    return items.length > 0
        ? section("Fix these first", site.issues.length > items.length && all,
            element("ol", "card entries priorities", ...items))
        : section("Fix these first", undefined,
            element("p", "notice", "The checks that ran found nothing to fix."));
}

/**
 * @param {string} family
 * @param {Check[]} checks
 */
function areaItem(family, checks) {
    const issues = site.issues.filter(issue => issue.check.family === family);
    if (issues.length > 0) {
        return element("li", "", routeLink(routeTo("findings", { family }), "", family),
            issueCounts(countBySeverity(issues)));
    }
    return element("li", "", family, checks.every(check => check.not_measured)
        ? badge("tone-plain", "Not measured")
        : badge(passTone, "Nothing found"));
}

function areas() {
    const items = [...groupBy(shownChecks, check => check.family)]
        .map(([family, checks]) => areaItem(family, checks));
    const unmeasured = shownChecks.filter(check => check.not_measured).length;
    const ran = `${shownChecks.length - unmeasured} checks ran`;
    const aside = routeLink(routeTo("checks"), "",
        unmeasured > 0 ? `${ran}, ${unmeasured} not measured` : ran);
    return section("Issues by area", aside, element("ul", "card areas", ...items));
}

/** @param {Bucket} segment */
function segmentRow(segment) {
    const pages = site.pages.filter(page => segmentOf(page) === segment);
    const issues = issuesWhere(hit => segmentOf(hit.at) === segment);
    const query = { segment: segment.value };
    return tableRow(routeLink(routeTo("pages", query), "foreign", segment.label),
        formatCount(pages.length),
        formatCount(pages.filter(page => page.indexability === "indexable").length),
        formatCount(pages.filter(page => page.error > 0).length),
        routeLink(routeTo("findings", query), "", issueCounts(countBySeverity(issues))));
}

function segmentSection() {
    return audit.segments.length > 0 && section("Segments", undefined,
        tableOf("segments", ["Segment", "Pages", "Indexable", "With errors", "Issues"],
            segmentClasses, segmentRow, segmentClasses.length));
}

function sitemapList() {
    return audit.sitemaps.length === 0 ? "None read" : appendInBatches(element("div", ""),
        audit.sitemaps,
        ({ url, entries, fault }) => element("div", "", pageLink(url), " ",
            element("span", "muted", fault || `lists ${counted(entries, "URL")}`)),
        { first: 3, then: 100 });
}

function method() {
    /** @param {Address["kind"]} kind */
    const count = kind => site.addresses.filter(address => address.kind === kind).length;
    const screen = audit.mobile ? "as on a phone" : "as on a desktop";
    return section("About this audit", undefined, factList("card facts", [
        ["Start page", pageLink(site.addresses[audit.start].url)],
        ["Date", `${formatTime(audit.started_at)}; it took ${audit.took}`],
        ["Read", `${counted(site.pages.length, "page")} and ${counted(count("file"), "file")}`],
        ["Found but not read", count("unfetched") > 0 && routeLink(
            routeTo("pages", { kind: "unfetched" }), "", counted(count("unfetched"), "URL"))],
        ["Scripts", audit.rendered ? `Run in a browser, ${screen}` : "Not run"],
        ["Links to other sites", audit.external ? "Checked" : "Not checked"],
        ["Sitemaps", sitemapList()],
        ["User agent", audit.user_agent],
    ]));
}

/**
 * @param {boolean} isForPaper
 * @returns {Child[]}
 */
function overviewParts(isForPaper) {
    return [
        ...noticeBoxes(),
        element("div", "tiles", healthTile(), severityTile("error", "To fix now"),
            severityTile("warning", "To fix soon"), severityTile("notice", "To consider")),
        progressLine(),
        priorities(),
        site.pages.length > 0 && section("The pages at a glance", undefined, pageCharts()),
        segmentSection(),
        labSection(site.pages, isForPaper ? Infinity : 5),
        areas(),
        method(),
    ];
}

/** On paper there is no way to reach the other views, so they follow. */
function wholeReport() {
    const hasPages = site.pages.length > 0;
    return [
        ...overviewParts(true),
        hasPages && section("Structure", undefined, structurePicture(clickTree())),
        site.issues.length > 0 && section("Findings", undefined, printedIssues(site.issues)),
        site.fixes.length > 0 && fixedSection(true),
        site.changes.length > 0 && changedPagesSection(Infinity),
        hasPages && section("Pages", undefined,
            printedPages(sortedBy(site.pages, columns.depth, false), columnSets.summary)),
        unmeasuredSection(),
    ];
}

/** @returns {View} */
function overviewView() {
    return { title: "Overview", content: overviewParts(false), printed: wholeReport };
}
