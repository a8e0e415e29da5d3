// The plan for a job, with the button that starts it.

/** @param {Plan} plan */
function describePace({ per_site: { gap_seconds: gap, at_once: atOnce } }) {
    if (gap === 0 && atOnce > 1) {
        return `Up to ${counted(atOnce, "request")} at once to a site`;
    }
    const rest = gap > 0 ? `${formatDuration(gap)} apart` : "with no gap";
    return `One request at a time to a site, ${rest}`;
}

/** @param {Plan} plan */
function describeBasis({ basis, pages, is_later_visit: isLater }) {
    if (isLater) {
        return "Its pages are stored, so a visit fetches only those that may have changed.";
    }
    if (basis.site_pages === "assumed") {
        return "amble has not seen the site yet, so its size is a guess.";
    }
    if (basis.site_pages === "limit") {
        return `This supposes all ${counted(pages, "page")}. A smaller site is done sooner.`;
    }
    return "These figures come from this job's last run.";
}

/** @param {Plan} plan */
function planFigures(plan) {
    const free = plan.free_disk_bytes;
    const later = plan.later_visit;
    const run = plan.is_later_visit && later ? later : plan;
    return element("dl", "tiles two",
        tile("Time", formatDuration(Math.ceil(run.seconds)), later && later !== run
            ? `then ${formatDuration(Math.ceil(later.seconds))} a visit` : "roughly"),
        tile("Pages", formatCount(run.pages), `in ${counted(run.requests, "request")}`),
        tile("Download", formatBytes(run.bytes), "in all"),
        tile("Disk", formatBytes(run.disk_bytes),
            free === null ? "" : `of ${formatBytes(free)} free`));
}

/**
 * @param {Plan} plan
 * @param {Form} form
 * @param {(adds: boolean) => void} choose
 */
function joinChoice(plan, form, choose) {
    const other = form.adds ? "Make it a new job" : "Add it to that job instead";
    return element("div", "notice tone-info foreign", form.adds
        ? `This address will be added to ${plan.may_join}. `
        : `${plan.may_join} starts from another address, so this will be a new job. `,
    having(action("quiet", [other], () => choose(!form.adds)), { id: "join" }));
}

/**
 * @param {Plan} plan
 * @param {Form} form
 */
function planContents(plan, form) {
    const promises = [describePace(plan), "Keeps out of what robots.txt disallows",
        "Slows down when a site asks it to"];
    const start = workingForm("stack tight",
        [submitButton(plan.restarts ? "Save, and go on watching" : `Start the ${plan.job}`,
            "primary large")],
        async () => location.assign(routeTo("job", await ask("start", form))));
    return [
        planFigures(plan),
        plan.pages > 0 && element("p", "remark", describeBasis(plan)),
        element("ul", "promises", ...promises.map(text => element("li", "", icon("check"), text))),
        plan.pages === 0 && element("p", "notice tone-warn",
            "There is nothing left to read within these limits. Raise one to go on."),
        ...plan.warnings.map(({ text }) => element("p", "notice tone-warn foreign", text)),
        ...plan.advice.filter(({ id }) => id === "common_crawl")
            .map(({ text }) => element("p", "notice tone-info", text)),
        start,
        element("p", "remark foreign", plan.exists
            ? `It builds on what is already in ${plan.workspace}.`
            : `Its work will be kept in ${plan.workspace}.`),
        plan.remembered.length > 0 && element("p", "remark", "Remembered from earlier runs: ",
            element("code", "foreign", plan.remembered.join(" "))),
        element("details", "more-options", element("summary", "", "The same in a terminal"),
            element("pre", "foreign", plan.command),
            plan.command.includes("/amble/jobs/") && element("p", "remark",
                "The files that it names are written when you start the job here.")),
    ];
}

/** @param {(adds: boolean) => void} onJoin */
function planPanel(onJoin) {
    const view = having(element("section", ""), { "id": "plan", "aria-label": "The plan" });
    let edits = 0;

    /** A plan is withdrawn at the first edit, so that what starts is always what was shown. */
    function clear() {
        ++edits;
        view.className = "card empty pending";
        view.replaceChildren(element("span", "emblem tone-plain", icon("plan")),
            element("h2", "", "The plan comes first"),
            element("p", "muted", "See how long it will take and what it will ask of the site. "
                + "Nothing is sent until you start it."));
    }

    /** @param {Form} form */
    async function show(form) {
        const focused = document.activeElement;
        clear();
        const editsBefore = edits;
        const plan = await ask("plan", form);
        if (edits === editsBefore) {
            const heading = having(element("h2", "", "The plan"), { tabindex: "-1" });
            view.className = "card stack sheet";
            view.replaceChildren(heading, element("div", "stack",
                plan.may_join && joinChoice(plan, form, onJoin), ...planContents(plan, form)));
            // The reader may have moved on to a field meanwhile.
            if (document.activeElement === focused || !document.activeElement?.closest(".field")) {
                heading.focus();
            }
        }
    }

    clear();
    return { view, clear, show };
}
