// The tab that lists what a watch found, newest visit first.

/**
 * @param {string} job
 * @param {Change} change
 */
function changeBody(job, change) {
    const address = element("p", "small", having(pageLink(change.url), { target: "_blank" }));
    if (!change.has_diff) {
        return [address, element("p", "muted foreign", change.moved_to
            ? `It has moved to ${change.moved_to}` : changeMeanings[change.kind])];
    }
    const holder = element("div", "stack tight");
    const before = change.previous_at ? `Before, ${formatTime(change.previous_at)}` : "Before";
    ask("diff", { job, id: change.id }).then(
        diff => patch(holder, diffTable(diff, before, `After, ${formatTime(change.detected_at)}`),
            diff.cut && element("p", "remark", "It goes on: “amble diff” shows all of it.")),
        error => holder.append(element("p", "notice tone-bad", messageOf(error))));
    return [address, holder];
}

/**
 * @param {string} job
 * @param {Change} change
 * @param {boolean} isOpen
 */
function changeEntry(job, change, isOpen) {
    const kind = change.weight === "minor" ? change.weight : change.kind;
    const summary = element("summary", "stop",
        element("span", "kind", namedBadge(kind)),
        element("span", "what foreign", change.title || change.url),
        element("span", "remark", formatTime(change.detected_at)));
    return keyed(String(change.id), disclosure(summary, () => changeBody(job, change), isOpen));
}

/**
 * Its major changes come first, and its minor ones are folded into a line.
 * @param {string} job
 * @param {Change[]} changes Of one visit.
 * @param {boolean} isLatest
 */
function visitChanges(job, changes, isLatest) {
    const minor = changes.filter(({ weight }) => weight === "minor");
    const major = changes.filter(({ weight }) => weight === "major");
    const folded = element("summary", "stop",
        element("span", "what muted", counted(minor.length, "minor change")));
    return keyed(String(changes[0].visit), section(`Visit ${formatCount(changes[0].visit)}`, false,
        element("div", "card entries changes",
            ...major.map((change, i) => changeEntry(job, change, isLatest && i === 0)),
            minor.length > 0 && keyed(`minor ${minor[0].id} ${minor.length}`, disclosure(folded,
                () => minor.map(change => changeEntry(job, change, false)), false)))));
}

/**
 * @param {string} job
 * @returns {Tab}
 */
function changesTab(job) {
    const list = pagedList(
        offset => ask("changes", { job, offset }),
        (/** @type {Part<Change>} */ { rows }) => (rows.length > 0
            ? [...new Set(rows.map(({ visit }) => visit))].map((number, i) => visitChanges(job,
                rows.filter(({ visit }) => visit === number), i === 0))
            : [emptyCard("No change has been recorded", "Each visit is compared with the one "
                + "before, and what differs is listed here. The overview names what could not be "
                + "read.")]));
    return { parts: [list.view], refresh: onProgress(list.refresh) };
}
