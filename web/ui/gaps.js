// What a crawl's archive lacks, and the audits that one can be compared with.

/**
 * It leads to the job's form, so that the plan is seen before anything is sent.
 * @param {string} job
 * @param {Gap} gap
 */
function remedyLink(job, { kind, settings, example }) {
    if (kind === "disallowed") {
        return link("button", routeTo("job", { name: job, tab: "conduct", subject: example }),
            "See the rule");
    }
    if (settings || kind === "failed") {
        const labels = /** @type {Record<string, string>} */ ({
            "failed": "Try again", "needs-rendering": "Run their scripts",
            "truncated": "Fetch them whole",
        });
        return link("button", routeTo("new", { again: job, set: settings }),
            labels[kind] || "Take them too");
    }
    // Only a terminal may open a private network.
    return kind !== "private-address"
        && link("button", routeTo("new", { again: job, edit: "sites" }), "Add addresses");
}

/**
 * @param {Job} job
 * @param {Gap[]} gaps
 */
function gapsSection({ name, status, failure }, gaps) {
    if (gaps.length === 0) {
        return status.state === "done" && status.queued === 0 && !failure
            && element("p", "notice tone-good", "The crawl is complete: it has no gaps.");
    }
    const entries = gaps.map(gap => having(element("li", "finding",
        element("span", "what",
            element("strong", "", `${counted(gap.count, "URL")}: ${gap.words}`),
            element("span", "remark foreign", `Such as ${gap.example}`),
            element("span", "remark", sentence(gap.remedy))),
        remedyLink(name, gap)), { "data-gap": gap.kind }));
    return section("What the archive lacks", false, element("ul", "card entries", ...entries));
}

/** @param {Comparison[]} comparisons */
function comparisonsSection(comparisons) {
    const links = comparisons.map(({ label, is_own: isOwn, link: href }) => having(
        link("button foreign", href, icon("open"), isOwn ? "Its previous audit" : label),
        { target: "_blank", rel: "noopener" }));
    return having(section("Compare with", false, links.length > 0
        ? element("div", "row", ...links)
        : element("p", "muted", "Audit it again, or its staging copy, to see what differs.")),
    { id: "comparisons" });
}
