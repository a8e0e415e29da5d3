// A job's requests and response times, over its latest run.

/** @param {Bar} step */
function totalOf(step) {
    return step.counts.reduce((sum, count) => sum + count, 0);
}

/**
 * The least round number that is at least `value`, and whose half is round too.
 * @param {number} value
 */
function roundedUp(value) {
    const power = 10 ** Math.floor(Math.log10(value));
    return power * ([1, 2, 4, 6, 8].find(step => step * power >= value) || 10);
}

/**
 * @param {Activity} activity
 * @param {number} index Of a bar.
 */
function timeOfBar({ from, step_seconds: step }, index) {
    const time = new Date(Date.parse(from) + index * step * 1000);
    return step >= 1800 ? formatTime(time.toISOString()) : time.toLocaleTimeString(undefined,
        { hour: "numeric", minute: "2-digit", second: step < 60 ? "2-digit" : undefined });
}

/**
 * A timeline, as charts.css describes it.
 * @param {Activity} activity
 * @param {{title: string, unit: string, scale: string[], summary: string}} words
 * @param {Element[]} columns
 * @param {HTMLElement[]} keys
 */
function chart(activity, words, columns, keys) {
    const width = activity.bars.length;
    const spans = (/** @type {string[]} */ texts) => texts.map(text => element("span", "", text));
    const picture = shape("svg", {
        "viewBox": `0 0 ${width} 100`, "preserveAspectRatio": "none", "role": "img",
        "aria-label": words.summary,
    }, shape("path", { d: `M0 0H${width}M0 50H${width}M0 100H${width}` }), ...columns);
    return element("figure", "card padded timeline",
        element("figcaption", "",
            element("h2", "", words.title), element("span", "remark", words.unit)),
        element("div", "plot small muted", element("div", "y", ...spans(words.scale)), picture,
            element("div", "x", ...spans([0, width].map(index => timeOfBar(activity, index))))),
        element("ul", "row small", ...keys));
}

/**
 * @param {number} at
 * @param {string} tip
 * @param {[string, number][]} blocks From the bottom, each a tone and a share of the height.
 */
function column(at, tip, blocks) {
    let below = 0;
    const drawn = blocks.filter(([, share]) => share > 0).map(([tone, share]) => {
        const height = Math.max(100 * share, 1);
        below += height;
        return shape("rect", {
            class: tone, x: `${at}.1`, y: (100 - below).toFixed(1), width: ".8",
            height: height.toFixed(1),
        });
    });
    return shape("g", {}, shape("title", {}, tip), ...drawn);
}

/**
 * @param {string} tone
 * @param {string} label
 * @param {string} figure
 */
function chartKey(tone, label, figure) {
    return element("li", `key ${tone}`, `${label} `, element("span", "muted", figure));
}

/** @param {Activity} activity */
function requestChart(activity) {
    const { bars, step_seconds: seconds } = activity;
    const top = roundedUp(Math.max(2, ...bars.map(totalOf)));
    const columns = bars.map((step, i) => column(i,
        `${timeOfBar(activity, i)}: ${counted(totalOf(step), "request")}`,
        activity.kinds.map(({ tone }, kind) => [tone, step.counts[kind] / top])));
    const period = formatDuration(seconds).replace("60 s", "1 min");
    return chart(activity, {
        title: "Requests",
        unit: seconds === 1 ? "each second" : `each ${period}`,
        scale: [top, top / 2, 0].map(formatCount),
        summary: `At most ${counted(Math.max(...bars.map(totalOf)), "request")} in ${period}`,
    }, columns, activity.kinds.map(({ label, tone }, kind) => chartKey(tone, label,
        formatCount(bars.reduce((sum, step) => sum + step.counts[kind], 0)))));
}

/** @param {Activity} activity */
function responseChart(activity) {
    const { bars } = activity;
    const slowest = Math.max(...bars.map(step => step.seconds || 0));
    const top = roundedUp(Math.max(0.002, slowest));
    const columns = bars.map(({ seconds }, i) => column(i,
        `${timeOfBar(activity, i)}: ${formatDuration(seconds || 0)}`,
        [["tone-note", (seconds || 0) / top]]));
    const waited = bars.reduce((sum, step) => sum + (step.seconds || 0) * totalOf(step), 0);
    const mean = waited / bars.reduce((sum, step) => sum + totalOf(step), 0);
    return chart(activity, {
        title: "Response time",
        unit: "a rise can mean that a site is strained",
        scale: [formatDuration(top), formatDuration(top / 2), "0"],
        summary: `At most ${formatDuration(slowest)}`,
    }, columns, [chartKey("tone-note", "Average", formatDuration(mean))]);
}
