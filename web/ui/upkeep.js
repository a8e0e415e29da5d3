// The tab in which a job is renamed, given other settings, or removed.

/** @param {Job} job */
async function confirmRemoval(job) {
    const { bytes, others } = await ask("removal", { job: job.name });
    confirmFirst(`Remove ${titleOf(job)}?`, [
        element("p", "foreign", `This deletes ${formatBytes(bytes)} in ${job.name}: its pages, `
            + "its history, and its record of conduct. Its saved secrets go too. "
            + "It cannot be undone."),
        others > 0 && element("p", "muted",
            `The folder stays, with ${counted(others, "file")} that amble did not make.`),
    ], "Remove it", async () => {
        await ask("remove", { job: job.name });
        location.replace("#jobs");
    });
}

/**
 * @param {string} heading
 * @param {string} words
 * @param {Child} control
 */
function chore(heading, words, control) {
    return element("div", "card padded row spread",
        element("div", "what", element("h2", "", heading), element("p", "muted foreign", words)),
        control);
}

/** @param {Job} job */
function chores(job) {
    const { name, status } = job;
    const isOpen = hasEnded(status) || isBetweenVisits(status);
    const remove = having(action("", ["Remove…"], () => confirmRemoval(job)), { id: "remove" });
    return [
        chore("Settings", isOpen ? "They hold from its next run on." : "Stop it to change them.",
            isOpen && link("button", routeTo("new", { again: name }), icon("settings"), "Change")),
        chore("Remove the job", `It has ${formatBytes(status.disk_used_bytes)} of pages and `
            + `records in ${name}.${hasEnded(status) ? "" : " Stop it first."}`,
        hasEnded(status) && remove),
    ];
}

/**
 * @param {string} name
 * @returns {Tab}
 */
function upkeepTab(name) {
    const title = having(element("input", ""), { name: "title", maxlength: "50" });
    const renaming = workingForm("card padded row renaming",
        [labelled("Name", title), submitButton("Rename", "")], async () => {
            await ask("rename", { job: name, title: title.value });
            toast("The job has its new name.");
        });
    const rest = element("div", "stack");

    /** @param {Job} job */
    function refresh(job) {
        Object.assign(title, { defaultValue: job.title, placeholder: job.site });
        patch(rest, ...chores(job));
    }

    return { parts: [renaming, rest], refresh };
}
