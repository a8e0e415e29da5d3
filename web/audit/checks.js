// Every check and its outcome, so that a reader sees what is sound as well as what is not.

/** @param {Check} check */
function outcomeOf(check) {
    if (check.not_measured) {
        return [badge("tone-plain", "Not measured"),
            element("span", "muted", capitalised(check.not_measured))];
    }
    const issues = site.issues.filter(issue => issue.check === check);
    if (issues.length === 0) {
        return [badge(passTone, "Nothing found")];
    }
    return issues.flatMap(issue => [severityBadge(issue.severity),
        routeLink(routeTo("findings", { open: check.id }), "stop", reachOf(issue))]);
}

/** @param {Check} check */
function checkRow(check) {
    return tableRow(element("div", "", check.title, element("div", "remark", check.why)),
        element("span", "row", ...outcomeOf(check)));
}

function unmeasuredSection() {
    const unmeasured = shownChecks.filter(check => check.not_measured);
    const reasons = groupBy(unmeasured, check => check.not_measured || "");
    return reasons.size > 0 && section("Not measured", undefined, factList("card facts reasons",
        [...reasons].map(([reason, checks]) =>
            [capitalised(reason), checks.map(check => check.title).join(" · ")])));
}

/** @returns {View} */
function checksView() {
    const families = [...groupBy(shownChecks, check => check.family)].map(([family, checks]) =>
        section(family, undefined,
            tableOf("outcomes", ["Check", "Outcome"], checks, checkRow, checks.length)));
    return { title: "Checks", content: [unmeasuredSection(), ...families] };
}
