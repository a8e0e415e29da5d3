// The tab that proves how a job behaved, and answers a site owner's questions.

/** @param {Verdict} verdict */
function verdictHeading({ kept, breaches }) {
    if (breaches.length > 0) {
        return "A promise was broken";
    }
    return kept ? "Every promise was kept" : "Part of the log could not be checked";
}

/** @param {Verdict | null} verdict Null if it would take too long. */
function verdictParts(verdict) {
    if (verdict === null) {
        return [emptyCard("The log is too long to check here", "“amble verify --cluster” checks "
            + "all of it. Look a site up below to see whether the promises to it were kept.")];
    }
    const gap = verdict.shortest_gap_seconds;
    const breaches = verdict.breaches.map(({ detail, request }) => element("tr", "",
        element("td", "", formatTime(request.started_at)),
        element("td", "foreign", request.url), element("td", "foreign", sentence(detail))));
    return [
        element("div", "card padded job-head",
            element("span", `emblem ${verdict.kept ? "tone-good" : "tone-bad"}`,
                icon(verdict.kept ? "check" : "alert")),
            element("div", "what",
                having(element("h2", "", verdictHeading(verdict)), { id: "verdict" }),
                element("p", "muted", "amble replayed its log against its pace, each site's "
                    + "robots.txt and requests to wait, and your exclusions."))),
        element("dl", "tiles",
            tile("Requests checked", formatCount(verdict.requests), "in all of this job's runs"),
            tile("Sites", formatCount(verdict.sites), "were asked"),
            tile("Shortest gap", gap ? formatDuration(gap) : "none", "between two requests"),
            tile("Most at once", formatCount(verdict.most_at_once), "to one site")),
        breaches.length > 0 && tableCard(["When", "Request", "What was wrong"], breaches),
    ];
}

/**
 * @param {string} job
 * @param {URLSearchParams} parameters
 * @returns {Tab}
 */
function conductTab(job, parameters) {
    const proof = element("div", "stack", emptyCard("Checking the log…", "This takes a moment."));
    ask("verify", { job }).then(
        verdict => patch(proof, ...verdictParts(verdict)),
        error => patch(proof, element("p", "notice tone-bad foreign", messageOf(error))));

    const subject = searchBox("A page or a site", "example.com, or a page's address");
    const answer = having(element("div", "stack tight"), { id: "why", role: "status" });
    const verbatim = (/** @type {string} */ text) => element("pre", "card foreign", text);
    Object.assign(subject, { required: true, value: parameters.get("subject") || "" });
    const form = workingForm("row filters", [subject, submitButton("Look it up")], async () => {
        patch(answer);
        keepInAddress({ subject: subject.value });
        /** @type {{text: string, others: {job: string, text: string}[]}} */
        const { text, others } = await ask("why", { job, subject: subject.value });
        patch(answer, others.length > 0 && element("p", "notice tone-info",
            `${counted(others.length, "other job")} in this folder asked for it: see below.`),
        verbatim(text), ...others.flatMap(
            other => [element("h3", "foreign", other.job), verbatim(other.text)]));
    });
    if (subject.value) {
        form.dispatchEvent(new Event("submit"));
    }
    return {
        parts: [proof, section("Answer a site's owner", false,
            element("p", "muted", "See what amble asked a site for, when, and which page led it "
                + "there, or why a page was never fetched."), form, answer)],
    };
}
