// The tab that lists what a watch's visits or a crawl's refreshes found, the latest first.

/** @typedef {{job: string, kind: Kind}} ChangedJob */

/**
 * @param {ChangedJob} job
 * @param {Change} change
 */
function changeBody(job, change) {
    const address = element("p", "small", having(pageLink(change.url), { target: "_blank" }));
    if (!change.has_diff) {
        const meaning = job.kind === "crawl" && change.kind === "added" ? "New to the archive."
            : changeMeanings[change.kind];
        return [address, element("p", "muted foreign",
            change.moved_to ? `It has moved to ${change.moved_to}` : meaning)];
    }
    const holder = element("div", "stack tight");
    const before = change.previous_at ? `Before, ${formatTime(change.previous_at)}` : "Before";
    ask("diff", { ...job, id: change.id }).then(
        diff => patch(holder, diffTable(diff, before, `After, ${formatTime(change.detected_at)}`),
            diff.cut && element("p", "remark", "It goes on. The Changes download has all of it.")),
        error => holder.append(element("p", "notice tone-bad", messageOf(error))));
    return [address, holder];
}

/**
 * @param {ChangedJob} job
 * @param {Change} change
 * @param {boolean} isOpen
 */
function changeEntry(job, change, isOpen) {
    const kind = change.weight === "minor" ? change.weight : change.kind;
    const summary = element("summary", "stop",
        element("span", "kind", namedBadge(kind)),
        element("span", "what foreign", change.title || change.url),
        element("span", "remark", formatTime(change.detected_at)));
    return keyed(change.id, disclosure(summary, () => changeBody(job, change), isOpen));
}

/**
 * Its major changes come first, and its minor ones are folded into a line.
 * @param {ChangedJob} job
 * @param {Change[]} changes Of one visit.
 * @param {boolean} isLatest
 */
function visitChanges(job, changes, isLatest) {
    const minor = changes.filter(({ weight }) => weight === "minor");
    const major = changes.filter(({ weight }) => weight === "major");
    const folded = element("summary", "stop",
        element("span", "what muted", counted(minor.length, "minor change")));
    const { visit } = changes[0];
    const heading = job.kind === "crawl"
        ? `Crawled again ${formatTime(new Date(visit / 1000).toISOString())}`
        : `Visit ${formatCount(visit)}`;
    return keyed(String(visit), section(heading, false,
        element("div", "card entries changes",
            ...major.map((change, i) => changeEntry(job, change, isLatest && i === 0)),
            minor.length > 0 && keyed(`minor ${minor[0].id} ${minor.length}`, disclosure(folded,
                () => minor.map(change => changeEntry(job, change, false)), false)))));
}

/** @param {Kind} kind */
function noChangesYet(kind) {
    const how = kind === "crawl" ? "“Crawl again” compares each page with its stored copy"
        : "Each visit is compared with the one before";
    return emptyCard("No change has been recorded",
        `${how}, and what differs is listed here. The overview names what could not be read.`);
}

/**
 * @param {string} name
 * @returns {Tab}
 */
function changesTab(name) {
    /** @type {ChangedJob} */
    const job = { job: name, kind: "watch" };
    const list = pagedList(
        offset => ask("changes", { ...job, offset }),
        (/** @type {Part<Change>} */ { rows }) => (rows.length > 0
            ? [...new Set(rows.map(({ visit }) => visit))].map((number, i) => visitChanges(job,
                rows.filter(({ visit }) => visit === number), i === 0))
            : [noChangesYet(job.kind)]));
    const refresh = onProgress(list.refresh);
    return {
        parts: [list.view],
        refresh(latest) {
            job.kind = latest.status.job;
            return refresh(latest);
        },
    };
}
