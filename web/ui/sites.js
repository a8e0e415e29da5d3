// The table of a job's sites, from which each can be slowed, skipped or excluded.

/**
 * An order for a host holds for its subdomains too.
 * @param {string[]} hosts
 * @param {string} site
 */
function isCovered(hosts, site) {
    return hosts.some(host => site === host || site.endsWith(`.${host}`));
}

/**
 * @param {SiteRow} row
 * @param {Status} status
 */
function siteState(row, status) {
    if (row.excluded) {
        return badge("tone-bad", "Excluded");
    }
    if (isCovered(status.skipped, row.site)) {
        return badge("tone-warn", "Skipped");
    }
    if (row.reason) {
        return badge("tone-warn", "Left");
    }
    if (row.wait_seconds > 0) {
        return badge("tone-info", `Waiting ${formatDuration(Math.ceil(row.wait_seconds))}`);
    }
    if (isCounted(status) && row.queued === 0) {
        // What a visit could not read stands above the table.
        return badge("tone-plain", status.job === "watch" ? "Visited" : "Done");
    }
    return status.state === "running" ? badge("tone-good", "Reading")
        : badge("tone-plain", isCounted(status) ? "To do" : capitalised(status.state));
}

/**
 * Whether each site's pages to read are known. Only a crawl counts them as it goes.
 * @param {Status} status
 */
function isCounted(status) {
    return status.job === "crawl" || status.state === "done" || isBetweenVisits(status);
}

/**
 * @param {string} job
 * @param {string} host
 * @param {number | undefined} seconds The gap that an earlier order set.
 */
function confirmSlow(job, host, seconds) {
    const current = `${seconds || 5}s`;
    const gap = menuOf([["5s", "5 seconds"], ["30s", "30 seconds"], ["120s", "2 minutes"],
        ["600s", "10 minutes"], ["0", "The job's usual pace"]], current);
    gap.value = current;
    const hint = "It holds for later runs of this job too.";
    confirmFirst(`Slow down on ${host}?`, [labelled("Gap between requests", gap, hint)],
        "Set the pace", async () => {
            await ask("steer", { job, verb: "slow", host, gap: gap.value });
            toast(`${host} has its new pace.`);
        });
}

/**
 * @param {string} job
 * @param {string} host
 */
function confirmSkip(job, host) {
    const after = "This run sends it nothing more. Its pages stay queued for the next.";
    confirmFirst(`Skip ${host}?`, [element("p", "muted", after)], "Skip it", async () => {
        await ask("steer", { job, verb: "skip", host });
        toast(`${host} is skipped.`);
    });
}

/**
 * @param {string} job
 * @param {SiteRow} row
 * @param {Status} status
 */
function siteRow(job, row, status) {
    const { site } = row;
    const order = (/** @type {string} */ label, /** @type {() => void} */ work) => keyed(label,
        having(action("quiet", [label], work), { "aria-label": `${label} ${site}` }));
    const isSteerable = !hasEnded(status) && !row.excluded && !isCovered(status.skipped, site);
    return keyed(site, element("tr", "",
        having(element("th", "foreign", element("strong", "", site),
            row.reason && element("span", "remark", sentence(row.reason))), { scope: "row" }),
        element("td", "", siteState(row, status)),
        element("td", "number", formatCount(row.pages)),
        element("td", "number", isCounted(status) ? formatCount(row.queued) : "–"),
        element("td", "number", formatBytes(row.bytes)),
        element("td", "number", row.gap_seconds > 0 ? formatDuration(row.gap_seconds) : "none"),
        element("td", "number orders",
            isSteerable && order("Slow", () => confirmSlow(job, site, status.slowed[site])),
            isSteerable && order("Skip", () => confirmSkip(job, site)),
            !row.excluded && order("Exclude", () => confirmExclusion(site)))));
}

/** @param {string} job */
function sitesTable(job) {
    const headings = ["Site", "State", "#Pages", "#To read", "#Received", "#Gap", "#Actions"];
    const filter = filterBox("Filter the sites", "Filter by name");
    /** @type {Status} */
    let status;
    const list = pagedList(
        offset => ask("sites", { job, offset, filter: filter.value }),
        (/** @type {Part<SiteRow>} */ { rows }) => {
            filter.hidden = rows.length < 8 && !filter.value && document.activeElement !== filter;
            return [rows.length > 0
                ? tableCard(headings, rows.map(row => siteRow(job, row, status)))
                : element("p", "card padded muted", filter.value ? "None matches." : "None yet.")];
        });
    filter.addEventListener("input", list.restart);
    return {
        view: having(section("Sites", filter, list.view), { id: "sites" }),
        /** @param {Status} latest */
        refresh(latest) {
            status = latest;
            return list.refresh();
        },
    };
}
