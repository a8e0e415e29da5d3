// The head of the page: the latest figures, and a bar for each recent visit.

const mostBars = 30;

/** @param {Timeline} timeline */
function showStats({ visits, earlier_visits: earlier }) {
    const latest = visits[0];
    const figures = [
        ["Last visit", formatTime(latest.started_at)],
        ["Major changes", formatCount(changeTotal(latest))],
        ["Problems", formatCount(latest.problem_total)],
        ["Pages listed", formatCount(latest.counts.listed)],
        ["Visits so far", formatCount(visits.length + earlier)],
    ];
    byId("stats", HTMLElement).append(...figures.map(([label, figure]) =>
        element("div", "", element("dt", "", label), element("dd", "", figure))));
}

/** @param {Visit[]} visits */
function showActivity(visits) {
    const recent = visits.slice(0, mostBars).reverse();
    const most = Math.max(1, ...recent.map(changeTotal));
    byId("activity", HTMLElement).append(...recent.map(visit => {
        const total = changeTotal(visit);
        const troubled = visit.problem_total > 0;
        const fill = element("span", troubled ? "tone-warn" : "");
        // On a linear scale one site-wide edit would flatten every other day.
        fill.style.height = `${100 * Math.log1p(total) / Math.log1p(most)}%`;
        const bar = element("a", "", fill);
        bar.title = `${formatTime(visit.started_at)}: ${counted(total, "change")}`
            + (troubled ? `, ${counted(visit.problem_total, "problem")}` : "");
        if (total > 0 || troubled) {
            bar.href = `#visit-${visit.number}`;
            bar.tabIndex = -1; // The timeline has the same links.
        }
        return bar;
    }));
}

/** @param {Timeline} timeline */
function showOverview(timeline) {
    byId("heading", HTMLElement).textContent = timeline.heading;
    if (timeline.visits.length > 0) {
        showStats(timeline);
    }
    if (timeline.visits.length > 1) {
        showActivity(timeline.visits);
    }
}
