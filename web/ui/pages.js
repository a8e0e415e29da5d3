// The tab that lists a job's pages.

/** @type {Record<number, string | undefined>} */
const statusWords = {
    304: "Unchanged", 401: "Needs a login", 403: "Forbidden", 404: "Not found", 410: "Gone",
    429: "Too many requests",
};

/** @param {PageRow} page */
function statusBadge({ status }) {
    if (status === null) {
        return badge("tone-bad", "No answer");
    }
    const [tone, words] = status < 300 || status === 304 ? ["tone-good", "Fine"]
        : status < 400 ? ["tone-info", "Redirect"]
            : ["tone-bad", status < 500 ? "Refused" : "Server error"];
    return badge(tone, `${status} ${statusWords[status] || words}`);
}

/**
 * @param {string} job
 * @param {{url: string, title: string}} page
 */
function storedLink(job, { url, title }) {
    return link("foreign stop", route("page", { job, url }), title || url);
}

/**
 * @param {string} job
 * @param {PageRow} page
 */
function pageRow(job, page) {
    const remark = [page.title && page.url, page.error].filter(Boolean).join(" · ");
    return keyed(page.url, element("tr", "",
        having(element("th", "", storedLink(job, page),
            remark && element("span", "remark foreign", remark)), { scope: "row" }),
        element("td", "", statusBadge(page)),
        element("td", "number muted", formatAgo(page.fetched_at))));
}

/**
 * Calls `refresh` only while the job gets further, since these lists cost more than its status.
 * @param {() => Promise<void>} refresh
 * @returns {(job: Job) => Promise<void>}
 */
function onProgress(refresh) {
    let seen = "";
    return async ({ status, visit }) => {
        const progress = JSON.stringify([status.state, status.requests, status.started_at, visit]);
        if (progress !== seen || status.state === "running") {
            seen = progress;
            await refresh();
        }
    };
}

/**
 * @param {string} job
 * @returns {Tab}
 */
function pagesTab(job) {
    const filter = searchBox("Filter the pages", "Filter by title or address");
    const failed = having(element("input", ""), { type: "checkbox", id: "only-failed" });
    const list = pagedList(
        offset => ask("pages", { job, offset, filter: filter.value, failed: failed.checked }),
        (/** @type {Part<PageRow>} */ { rows }) => [rows.length > 0
            ? tableCard(["Page", "Answer", "#Read"], rows.map(page => pageRow(job, page)))
            : emptyCard("No pages",
                filter.value || failed.checked ? "None matches." : "None has been read yet.")]);
    const controls = element("div", "row filters",
        filter, labelled("Only those that failed", failed));
    controls.addEventListener("input", list.restart);
    return { parts: [controls, list.view], refresh: onProgress(list.refresh) };
}
