// A job's first tab: its figures, charts, results and sites.

/** @param {Status} status */
function speedTile({ pages_per_second: rate, requests }) {
    const isSlow = rate < 0.5;
    return tile(`Pages a ${isSlow ? "minute" : "second"}`, briefly(isSlow ? rate * 60 : rate),
        `${counted(requests, "request")} so far`);
}

/** @param {Status} status */
function jobFigures(status) {
    const seconds = (Date.parse(status.updated_at) - Date.parse(status.started_at)) / 1000;
    const pages = tile("Pages read", formatCount(status.pages),
        status.queued > 0 ? `${formatCount(status.queued)} still to read` : "none left to read");
    if (status.queued > 0) {
        pages.append(element("dd", "", progressBar(status)));
    }
    return element("dl", "tiles", pages,
        tile("Failed", formatCount(status.failed), "errors, or no answer"),
        hasEnded(status)
            ? tile("Time taken", formatDuration(seconds), counted(status.requests, "request"))
            : speedTile(status),
        tile("On disk", formatBytes(status.disk_used_bytes),
            `${formatBytes(status.disk_free_bytes)} free`));
}

/** @param {Job} job */
function findingsSection(job) {
    const entries = job.gravest.map(({ title, fix, severity, cases, urls }) => element(
        "li", "finding",
        badge(tones[severity], capitalised(severity)),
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
        : link("", route("job", { name: job.name, tab: "changes" }), "See the changes →");
    return element("div", "card padded row spread", element("div", "row",
        element("h2", "", `Visit ${formatCount(visit.number)}`), ...resultBadges(job)), next);
}

/** @param {Job} job */
function downloadsSection(job) {
    if (job.downloads.length === 0) {
        return section("Download", false, element("p", "muted",
            "Its tables are too large for a browser. “amble export --cluster” streams them."));
    }
    return section("Download as a spreadsheet", false, element("div", "row",
        ...job.downloads.map(({ label, link: href }) => having(
            link("button", href, icon("download"), label), { download: "" }))));
}

/**
 * @param {string} name
 * @returns {Tab}
 */
function overviewTab(name) {
    const top = element("div", "stack");
    const bottom = element("div", "stack");
    const sites = sitesTable(name);

    /** @param {Job} job */
    async function refresh(job) {
        await sites.refresh(job.status);
        const { activity, output, status, visit } = job;
        patch(top, jobFigures(status),
            Boolean(job.findings) && hasEnded(status) && keyed("findings", findingsSection(job)),
            status.workers !== undefined && keyed("workers", workersSection(status)),
            visit !== null && keyed("visit", visitSection(job, visit)),
            activity !== null && keyed("charts",
                element("div", "charts", requestChart(activity), responseChart(activity))));
        patch(bottom, downloadsSection(job), output && keyed(output,
            element("details", "more-options", element("summary", "", "What amble printed"),
                element("pre", "foreign", output))));
    }

    return { parts: [top, sites.view, bottom], refresh };
}
