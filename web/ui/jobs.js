// The list of jobs, or a welcome if there are none.

/**
 * What a job came to, as badges.
 * @param {JobSummary} job
 * @returns {Child[]}
 */
function resultBadges({ findings, visit, status }) {
    if (findings) {
        const { issues, cases, grade } = findings;
        const found = ["error", "warning", "notice"].filter(severity => issues[severity]);
        const barred =
            { "unread": "No page was read", "not indexable": "Cannot be indexed" }[grade];
        if (found.length === 0) {
            return [badge(barred ? "tone-bad" : "tone-good", barred || "Nothing to fix")];
        }
        const total = found.reduce((sum, severity) => sum + (issues[severity] || 0), 0);
        return [barred && badge("tone-bad", barred),
            ...found.map(name => badge(tones[name], counted(issues[name] || 0, name))),
            element("span", "remark", `${counted(total, "issue")}, ${counted(cases, "case")}`)];
    }
    if (visit) {
        const changes = Object.entries(visit.changes)
            .sort(([a], [b]) => Number(a === "minor") - Number(b === "minor"))
            .map(([kind, count]) => badge(tones[kind], `${formatCount(count || 0)} ${kind}`));
        // As in a digest, "No changes" is said only of a visit that read all that it meant to.
        const isWhole = visit.problems === 0 && status.queued === 0;
        const quiet = visit.baseline ? badge("tone-plain", "First visit")
            : isWhole && badge("tone-plain", "No changes");
        return [...(changes.length > 0 ? changes : [quiet]),
            visit.problems > 0 && badge("tone-warn", counted(visit.problems, "problem"))];
    }
    return [badge("tone-plain", counted(status.pages, "page")),
        failedPages(status) > 0 && badge("tone-bad", `${formatCount(failedPages(status))} failed`)];
}

/** @param {JobSummary} job */
function jobEntry(job) {
    const { status } = job;
    const isReading = status.state === "running" || status.state === "paused";
    const outcome = isReading
        ? element("span", "outcome reading", progressBar(status), element("span", "remark",
            `${formatCount(status.pages)} of ${counted(status.pages + status.queued, "page")}`))
        : element("span", "outcome row", ...resultBadges(job));
    return keyed(job.name, element("li", "", link("job stop", routeTo("job", { name: job.name }),
        emblem(status.job),
        element("span", "what",
            element("strong", "foreign", titleOf(job)),
            element("span", "remark foreign", `${kinds[status.job].name} · ${describeState(job)}`),
            element("span", "remark foreign folder", job.name)),
        outcome, stateBadge(job))));
}

function welcome() {
    const choices = /** @type {Kind[]} */ (Object.keys(kinds)).map(kind => link(
        "card choice stop", routeTo("new", { kind }), emblem(kind),
        element("strong", "", kinds[kind].aim), element("span", "muted", kinds[kind].about),
        element("span", "go", `${kinds[kind].name} a site →`)));
    return keyed("welcome", element("div", "welcome",
        element("h1", "", "What would you like to do?"),
        element("p", "muted", "amble reads websites at a polite pace. You see its plan before "
            + "anything is sent, and you can stop it at any moment."),
        element("div", "choices", ...choices),
        element("p", "muted", "New here? ",
            link("", routeTo("new", { kind: "audit", practice: "yes" }),
                "Try it on a practice site"),
            " that runs on this computer.")));
}

/**
 * @param {string} heading
 * @param {JobSummary[]} jobs
 */
function jobGroup(heading, jobs) {
    return jobs.length > 0 && keyed(heading,
        section(heading, false, element("ul", "card entries", ...jobs.map(jobEntry))));
}

/**
 * @param {JobList} list
 * @param {string} filter
 */
function jobGroups({ jobs, unreadable }, filter) {
    const wanted = filter.trim().toLowerCase();
    const shown = jobs
        .filter(job => [job.title, job.site, job.name, job.status.job].join("\n").toLowerCase()
            .includes(wanted))
        .sort((a, b) => b.status.started_at.localeCompare(a.status.started_at));
    return [
        jobGroup("Under way", shown.filter(job => !hasEnded(job.status))),
        jobGroup("Earlier", shown.filter(job => hasEnded(job.status))),
        wanted && shown.length === 0 && emptyCard("No jobs", "None matches."),
        ...unreadable.map(({ name, error }) => element("p", "notice tone-warn foreign",
            `${name} cannot be read: ${error}.`)),
    ];
}

/** @type {View} */
function showJobs(view, parameters, left) {
    const place = element("p", "remark foreign");
    const filter = filterBox("Filter the jobs", "Filter by name, site or kind");
    const head = element("div", "row spread", element("div", "", element("h1", "", "Jobs"), place),
        element("div", "row tools", filter,
            link("button primary", "#new", icon("plus"), "New job")));
    const groups = element("div", "stack");
    const greeting = welcome();
    /** @type {JobList} */
    let list;

    function show() {
        const isEmpty = list.jobs.length + list.unreadable.length === 0;
        if (!(isEmpty ? greeting : head).parentNode) {
            view.replaceChildren(...(isEmpty ? [greeting] : [head, groups]));
        }
        patch(place, `Kept in ${list.folder}`);
        patch(groups, ...jobGroups(list, filter.value));
    }

    document.title = "Jobs · amble";
    filter.addEventListener("input", show);
    keepFresh(left, 1500, async () => {
        list = await ask("jobs");
        show();
    });
}
