// The overview's charts. They are plain elements, so they print, scale and can be read aloud.

/** A chart shows its first bars even when empty, since a count of zero is informative. */
const barsAlwaysShown = 5;

/**
 * Each bar leads to its pages in the table.
 * @param {Facet} facet
 * @param {string} caption
 */
function barChart(facet, caption) {
    const groups = groupBy(site.pages, facet.bucketOf);
    const bars = facet.buckets
        .map(bucket => ({ bucket, count: (groups.get(bucket) || []).length }))
        .filter(({ count }, i) => count > 0 || i < barsAlwaysShown);
    const longest = Math.max(1, ...bars.map(({ count }) => count));
    const rows = bars.map(({ bucket, count }) => {
        const content = [
            element("span", "", bucket.label),
            bar(bucket.tone, count / longest),
            element("span", "number", formatCount(count)),
        ];
        return element("li", "", count > 0
            ? routeLink(routeTo("pages", { [facet.name]: bucket.value }), "", ...content)
            : element("span", "muted", ...content));
    });
    const chart = element("figure", "card padded chart",
        element("figcaption", "", element("h3", "", facet.label), remark(caption)),
        element("ul", "", ...rows));
    chart.dataset.facet = facet.name;
    return chart;
}

function medianWait() {
    const waits = Float64Array.from(site.pages.flatMap(({ ms }) => (ms === undefined ? [] : [ms])));
    return waits.sort()[Math.floor(waits.length / 2)];
}

function pageCharts() {
    const median = medianWait();
    const waits = median === undefined ? "" : `; the median is ${formatWait(median)}`;
    return element("div", "charts",
        barChart(facets.status, "How the server answered"),
        barChart(facets.indexing, "Whether search engines may list the page"),
        barChart(facets.depth, "Clicks from the start page"),
        barChart(facets.wait, `Time to the first byte${waits}`));
}

/**
 * A ring filled to a percentage, with that in its middle.
 * @param {number} percent
 * @param {string} tone
 */
function ring(percent, tone) {
    const made = element("span", `ring ${tone}`, element("strong", "", `${percent}%`));
    made.style.setProperty("--share", `${percent}%`);
    return made;
}
