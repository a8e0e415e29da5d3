// A job's first tab: its figures, charts, results and sites.

/** @param {Status} status */
function speedTile({ pages_per_second: rate, requests }) {
    const isSlow = rate < 0.5;
    return tile(`Pages a ${isSlow ? "minute" : "second"}`, briefly(isSlow ? rate * 60 : rate),
        `${counted(requests, "request")} so far`);
}

/** @param {Status} status */
function timeTile(status) {
    const secondsTo = (/** @type {string} */ time) => (
        Date.parse(time) - Date.parse(status.updated_at)) / 1000;
    if (isBetweenVisits(status)) {
        const wait = Math.max(1, Math.round(secondsTo(status.waiting_until || "")));
        return tile("Next visit", `in ${formatDuration(wait)}`,
            formatTime(status.waiting_until || ""));
    }
    return hasEnded(status) ? tile("Time taken", formatDuration(-secondsTo(status.started_at)),
        counted(status.requests, "request")) : speedTile(status);
}

/** @param {Job} job */
function pagesLeft({ status, failure, visit }) {
    if (status.queued > 0) {
        return `${formatCount(status.queued)} still to read`;
    }
    if (status.state !== "done" && !isBetweenVisits(status)) {
        return status.job === "watch" ? "in the latest visit" : "so far";
    }
    return failure || visit?.problems ? "not all could be read" : "none left to read";
}

/** @param {Job} job */
function jobFigures(job) {
    const { status } = job;
    const pages = tile("Pages requested", formatCount(status.pages), pagesLeft(job));
    if (status.queued > 0) {
        pages.append(element("dd", "", progressBar(status)));
    }
    return element("dl", "tiles", pages,
        tile("Pages failed", formatCount(failedPages(status)), "errors, or no answer"),
        timeTile(status),
        tile("On disk", formatBytes(status.disk_used_bytes),
            `${formatBytes(status.disk_free_bytes)} free`));
}

/** @param {Job} job */
function findingsSection(job) {
    const entries = job.gravest.map(({ title, fix, severity, cases, urls }) => element(
        "li", "finding",
        namedBadge(severity),
        element("span", "what", element("strong", "", title), element("span", "remark", fix)),
        element("span", "remark", `${counted(cases, "case")} on ${counted(urls, "URL")}`)));
    return section(entries.length > 0 ? "What to fix first" : "Findings",
        element("span", "row", ...resultBadges(job)),
        job.findings ? element("p", "", job.findings.verdict) : undefined,
        entries.length > 0 && element("ol", "card entries", ...entries));
}

/**
 * @param {Job} job
 * @param {NonNullable<Job["visit"]>} visit
 */
function visitSection(job, visit) {
    const next = visit.baseline
        ? element("span", "muted", "The next visit will be compared with this one.")
        : link("", routeTo("job", { name: job.name, tab: "changes" }), "See the changes →");
    const problems = visit.first_problems.map(({ site, words, detail, example }) => element(
        "p", "notice tone-warn foreign problem", element("strong", "", `${site}: ${words}. `),
        detail && `${sentence(detail)} `, example && `Such as ${example}`));
    const unlisted = visit.problems - problems.length;
    return element("div", "card padded stack tight",
        element("div", "row spread", element("div", "row",
            element("h2", "", `Visit ${formatCount(visit.number)}`), ...resultBadges(job)), next),
        ...problems,
        unlisted > 0 && element("p", "remark", `The report has ${formatCount(unlisted)} more.`));
}

/** @param {Job} job */
function downloadsSection(job) {
    if (job.downloads.length === 0) {
        return section("Download", false, element("p", "muted",
            "Its tables are too large for a browser. “amble export --cluster” streams them."));
    }
    return section("Download", false, element("div", "row",
        ...job.downloads.map(({ label, link: href }) => having(
            link("button", href, icon("download"), label), { download: "" }))));
}

/**
 * @param {string} name
 * @returns {Tab}
 */
function overviewTab(name) {
    const top = element("div", "stack");
    const charts = element("div", "charts");
    const bottom = element("div", "stack");
    const sites = sitesTable(name);
    const results = element("div", "stack");
    let shownFor = "";

    /**
     * Gaps take a pass over the whole job, so they are asked for once a run has ended.
     * @param {Job} job
     */
    async function showResults(job) {
        const { status } = job;
        const ending = hasEnded(status) ? status.started_at : "";
        if (status.job === "watch") {
            patch(results, alertCards(job, await ask("channels", { job: name })));
        } else if (ending !== shownFor) {
            shownFor = ending;
            patch(results, ending && (status.job === "crawl"
                ? gapsSection(job, await ask("gaps", { job: name }))
                : comparisonsSection(await ask("comparisons", { job: name }))));
        }
    }

    /** @param {Job} job */
    async function refresh(job) {
        await sites.refresh(job.status);
        const { activity, output, status, visit } = job;
        patch(top, jobFigures(job),
            Boolean(job.findings) && hasEnded(status) && keyed("findings", findingsSection(job)),
            status.workers !== undefined && keyed("workers", workersSection(status)),
            visit !== null && keyed("visit", visitSection(job, visit)));
        patch(charts, ...(activity ? [requestChart(activity), responseChart(activity)] : []));
        if (!showsCluster) {
            showResults(job).catch(error => showTrouble(messageOf(error)));
        }
        patch(bottom, downloadsSection(job), output && keyed(output,
            element("details", "more-options", element("summary", "", "What amble printed"),
                element("pre", "foreign", output))));
    }

    return { parts: [top, results, charts, sites.view, bottom], refresh };
}
