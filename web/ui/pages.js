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
    return link("foreign stop", routeTo("page", { job, url }), title || url);
}

/**
 * @param {string} job
 * @param {PageRow} page
 */
function pageRow(job, page) {
    const type = page.type.includes("html") ? "" : page.type;
    const remark = [page.title && page.url, type, page.error].filter(Boolean).join(" · ");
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
    const filter = filterBox("Filter the pages", "Filter by title or address");
    const show = having(menuOf(
        [["", "All pages"], ["failed", "Pages that failed"], ["documents", "Documents"]], "",
    ), { "id": "show", "aria-label": "Show" });
    show.value = currentQuery().get("show") || "";
    const list = pagedList(
        offset => ask("pages", { job, offset, filter: filter.value, show: show.value }),
        (/** @type {Part<PageRow>} */ { rows }) => [rows.length > 0
            ? tableCard([show.value === "documents" ? "Document" : "Page", "Answer", "#Read"],
                rows.map(page => pageRow(job, page)))
            : emptyCard("Nothing to show",
                filter.value || show.value ? "None matches." : "No page has been read yet.")]);
    const controls = element("div", "row filters", filter, show);
    controls.addEventListener("input", () => {
        keepInAddress({ show: show.value });
        list.restart();
    });
    return { parts: [controls, list.view], refresh: onProgress(list.refresh) };
}
