// The tab that lists what a watch found, newest visit first.

/** @type {Record<string, string | undefined>} */
const changeMeanings = {
    changed: "It differs, but has no text to compare.",
    added: "It is new in the site's sitemap.",
    gone: "The site says that it no longer exists.",
    removed: "It is no longer in the site's sitemap.",
};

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
        element("span", "kind", badge(tones[kind], capitalised(kind))),
        element("span", "what foreign", change.title || change.url),
        element("span", "remark", formatTime(change.detected_at)));
    return keyed(String(change.id), disclosure(summary, () => changeBody(job, change), isOpen));
}

/**
 * @param {string} job
 * @returns {Tab}
 */
function changesTab(job) {
    const list = pagedList(
        offset => ask("changes", { job, offset }),
        (/** @type {Part<Change>} */ { rows }) => [rows.length > 0
            ? element("div", "card entries changes",
                ...rows.map((change, i) => changeEntry(job, change, i === 0)))
            : emptyCard("No changes so far",
                "Each visit is compared with the one before, and what differs is listed here.")]);
    return { parts: [list.view], refresh: onProgress(list.refresh) };
}
