// What is new, and what was fixed, since the last audit.

/** @param {Fix} fix */
function fixItem({ detail, count, urls }) {
    const places = appendInBatches(element("div", "places"), urls, url => {
        const address = addressesByUrl().get(url);
        return element("div", "foreign", address ? addressLink(address) : labelOf(url));
    }, hitBatches);
    const reach = counted(count, "URL") + (count > urls.length ? `, ${urls.length} listed` : "");
    return element("div", "cause",
        element("div", "claim", evidence(detail), count > 1 && badge("tone-plain", reach)), places);
}

/**
 * @param {Fix[]} fixes Of one check.
 * @param {boolean} open
 */
function fixedEntry(fixes, open) {
    const [{ check: id, severity }] = fixes;
    const { title } = audit.checks.find(check => check.id === id) || { title: id };
    const summary = entrySummary(severityBadge(severity), title,
        element("span", "reach", `${formatCount(countFixed(fixes))} fixed`));
    const widestFirst = [...fixes].sort((a, b) => b.count - a.count);
    return disclosure(summary, () =>
        [appendInBatches(element("div", "causes"), widestFirst, fixItem, causeBatches)], open);
}

/** @param {boolean} open */
function fixedSection(open) {
    /** @param {Fix[]} fixes */
    const rank = fixes => severityNames.indexOf(fixes[0].severity);
    const groups = [...groupBy(site.fixes, fix => `${fix.check} ${fix.severity}`).values()]
        .sort((a, b) => rank(a) - rank(b) || countFixed(b) - countFixed(a));
    return section("Fixed since the last audit", undefined, groups.length > 0
        ? element("div", "card entries fixed", ...groups.map(fixes => fixedEntry(fixes, open)))
        : remark("Nothing."));
}

/** @param {PageChange} change */
function changeRow({ path, field, before, after }) {
    const address = addressesByUrl().get(path.startsWith("/") ? site.origin + path : path);
    return tableRow(address ? addressLink(address) : element("span", "foreign", labelOf(path)),
        capitalised(field.replace("_", " ")), element("span", "foreign", before),
        element("span", "foreign", after));
}

/** @param {number} first How many rows to show. */
function changedPagesSection(first) {
    const notes = audit.previous ? [audit.previous.pages, ...audit.previous.caveats] : [];
    return section("Pages, before and after", undefined, remark(notes.join(" ")),
        site.changes.length > 0 && tableOf("changed", ["Page", "Field", "Before", "After"],
            site.changes, changeRow, first));
}

/** @returns {View} */
function changesView() {
    const title = "Changes";
    if (!audit.previous) {
        return { title, content: [element("p", "notice", "There is no earlier audit.")] };
    }
    const { at, not_rechecked: unknown } = audit.previous;
    const issues = newIssues();
    const added = countCases(issues);
    return {
        title,
        content: [
            factList("card padded stats", [
                ["Last audit", formatTime(at)],
                ["New cases", formatCount(added)],
                ["Fixed", formatCount(countFixed(site.fixes))],
                ["Still there", formatCount(countCases(site.issues) - added)],
            ]),
            unknown > 0 && element("p", "notice tone-info",
                `${counted(unknown, "case")} of the last audit could not be looked for again, `
                + "and none of that number counts as fixed."),
            section("New since the last audit", undefined, issues.length > 0
                ? issueList(issues, issue => issue === issues[0])
                : remark("Nothing.")),
            fixedSection(false),
            changedPagesSection(50),
        ],
    };
}
