// One job: its head with the controls, and its tabs.

/**
 * A tab's contents. `refresh` is called with each new state of the job.
 * @typedef {{parts: Child[], refresh?: (job: Job) => unknown}} Tab
 */

/** @type {{id: string, label: string, make: (name: string, query: URLSearchParams) => Tab}[]} */
const jobTabs = [
    { id: "overview", label: "Overview", make: overviewTab },
    { id: "changes", label: "Changes", make: changesTab },
    { id: "pages", label: "Pages", make: pagesTab },
    { id: "search", label: "Search", make: searchTab },
    { id: "conduct", label: "Conduct", make: conductTab },
    { id: "upkeep", label: "Manage", make: upkeepTab },
];

/** @type {Map<string, string>} By job: the address of its view as it was left, with its filters. */
const lastJobView = new Map();

/** @param {Job} job */
function confirmStop(job) {
    const after = showsCluster
        ? "Every worker saves its work and ends. To go on, start them again on their machines."
        : "Its work is kept, and you can go on with it later.";
    confirmFirst(`Stop this ${job.status.job}?`, [element("p", "muted", after)], "Stop it",
        () => ask("steer", { job: job.name, verb: "stop" }));
}

/**
 * A job that ended by itself with pages left, as at a limit, may go on or begin afresh.
 * @param {Job} job
 */
function againLinks({ name, status: { job, state, queued, pages } }) {
    const labels = { audit: "Audit again", crawl: "Crawl again", watch: "Visit again" };
    const set = job === "crawl" ? "refresh" : "";
    const anew = link("button", routeTo("new", { again: name, set }), icon("again"), labels[job]);
    if (state === "done" && queued === 0) {
        return [having(anew, { id: "again" })];
    }
    // A watch's limit is for one run, and its next visit goes on by itself.
    const mayBeAtLimit = state === "done" && job !== "watch" && pages > 0;
    const onward = routeTo("new", { again: name, past: mayBeAtLimit ? String(pages) : "" });
    return [having(link("button", onward, icon("resume"), "Go on"), { id: "again" }),
        mayBeAtLimit && having(anew, { id: "afresh" })];
}

/**
 * @param {Job} job
 * @param {() => Promise<void>} refresh
 */
function jobControls(job, refresh) {
    const { status } = job;
    const ended = hasEnded(status);
    const report = job.report !== "" && having(
        link(ended ? "button primary" : "button", job.report, icon("open"), "Open the report"),
        { id: "report", target: "_blank", rel: "noopener" });
    // A cluster's pause outlasts its workers.
    if (ended && !status.paused) {
        return [...(showsCluster ? [] : againLinks(job)), report];
    }
    const verb = status.paused || status.state === "paused" ? "resume" : "pause";
    const toggle = action(verb === "resume" ? "primary" : "", [icon(verb), capitalised(verb)],
        () => ask("steer", { job: job.name, verb }).then(refresh));
    const stop = action("", [icon("stop"), "Stop"], () => confirmStop(job));
    const visit = isBetweenVisits(status) && !showsCluster && having(
        action("", [icon("again"), "Visit now"],
            () => ask("steer", { job: job.name, verb: "visit" }).then(refresh)), { id: "visit" });
    return [visit, having(toggle, { id: verb }), !ended && having(stop, { id: "stop" }), report];
}

/**
 * @param {Job} job
 * @param {string} current
 */
function tabBar(job, current) {
    const links = jobTabs.filter(({ id }) => id !== "changes" || job.status.job !== "audit")
        .filter(({ id }) => !["search", "upkeep"].includes(id) || !showsCluster)
        .map(({ id, label }) => having(link("", routeTo("job", { name: job.name, tab: id }), label),
            { "id": `tab-${id}`, "aria-current": id === current ? "page" : "false" }));
    return having(element("nav", "tabs", ...links), { "aria-label": "Views of the job" });
}

/**
 * @param {Job} job
 * @param {string} tab
 * @param {() => Promise<void>} refresh
 */
function jobHead(job, tab, refresh) {
    return [
        element("div", "job-head", emblem(job.status.job),
            element("div", "what",
                element("div", "row", element("h1", "foreign", titleOf(job)),
                    having(element("span", "", stateBadge(job)), { role: "status" })),
                element("p", "muted foreign",
                    `${kinds[job.status.job].name} · ${describeState(job)}`)),
            element("div", "row", ...jobControls(job, refresh).map(
                control => control && keyed(control.id.replace("resume", "pause"), control)))),
        tabBar(job, tab),
        job.failure && element("p", "notice tone-bad foreign", sentence(job.failure)),
    ];
}

/** @type {View} */
async function showJob(view, parameters, left) {
    const name = parameters.get("name") || "";
    const { id, make } = jobTabs.find(each => each.id === parameters.get("tab")) || jobTabs[0];
    const tab = make(name, parameters);
    const head = element("div", "stack");

    async function refresh() {
        /** @type {Job} */
        const job = await ask("job", { job: name, overview: id === "overview" });
        if (tab.refresh) {
            await tab.refresh(job);
        }
        if (!left.aborted) {
            document.title = `${titleOf(job)}: ${job.status.job}, ${job.status.state} · amble`;
            patch(head, ...jobHead(job, id, refresh));
        }
    }

    view.addEventListener("click", () => lastJobView.set(name, location.hash));
    await refresh();
    view.append(head, element("div", "stack", ...tab.parts));
    setTimeout(() => keepFresh(left, 1000, refresh), 500);
}
