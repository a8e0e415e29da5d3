// A job's requests and response times, over its latest run.

/** @type {{outcome: Outcome, label: string, tone: string}[]} */
const outcomes = [
    { outcome: "fine", label: "Fine", tone: "tone-good" },
    { outcome: "redirected", label: "Redirected", tone: "tone-info" },
    { outcome: "refused", label: "Asked to wait", tone: "tone-warn" },
    { outcome: "failed", label: "Failed", tone: "tone-bad" },
];

/** @param {Bar} bar */
function totalOf(bar) {
    return outcomes.reduce((sum, { outcome }) => sum + bar[outcome], 0);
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
 * @param {Activity} activity
 * @param {{title: string, unit: string, scale: string[], summary: string}} words
 * @param {HTMLElement[]} columns
 * @param {Child} foot
 */
function chart(activity, words, columns, foot) {
    const ends = [0, activity.bars.length].map(index => timeOfBar(activity, index));
    const spans = (/** @type {string[]} */ texts) => texts.map(text => element("span", "", text));
    return element("figure", "card padded chart",
        element("figcaption", "",
            element("h2", "", words.title), element("span", "remark", words.unit)),
        having(element("div", "plot",
            element("div", "scale", ...spans(words.scale)),
            element("div", "columns", ...columns),
            element("div", "times", ...spans(ends)),
        ), { "role": "img", "aria-label": words.summary }),
        foot);
}

/**
 * @param {string} tone
 * @param {number} share Of the chart's height.
 */
function block(tone, share) {
    const made = element("span", tone);
    made.style.height = `${(100 * share).toFixed(1)}%`;
    return made;
}

/** @param {Activity} activity */
function requestChart(activity) {
    const { bars, step_seconds: step } = activity;
    const top = roundedUp(Math.max(2, ...bars.map(totalOf)));
    const columns = bars.map((bar, i) => having(
        element("div", "", ...outcomes.map(
            ({ outcome, tone }) => bar[outcome] > 0 && block(tone, bar[outcome] / top))),
        { title: `${timeOfBar(activity, i)}: ${counted(totalOf(bar), "request")}` }));
    const key = outcomes.map(({ outcome, label, tone }) => element("li", tone, `${label} `,
        element("strong", "", formatCount(bars.reduce((sum, bar) => sum + bar[outcome], 0)))));
    const period = formatDuration(step).replace("60 s", "1 min");
    return chart(activity, {
        title: "Requests",
        unit: step === 1 ? "each second" : `each ${period}`,
        scale: [top, top / 2, 0].map(formatCount),
        summary: `At most ${counted(Math.max(...bars.map(totalOf)), "request")} in ${period}`,
    }, columns, element("ul", "key", ...key));
}

/** @param {Activity} activity */
function responseChart(activity) {
    const { bars } = activity;
    const slowest = Math.max(...bars.map(bar => bar.seconds || 0));
    const top = roundedUp(Math.max(0.002, slowest));
    const columns = bars.map((bar, i) => (bar.seconds === null ? element("div", "") : having(
        element("div", "", block("tone-note", bar.seconds / top)),
        { title: `${timeOfBar(activity, i)}: ${formatDuration(bar.seconds)}` })));
    const waited = bars.reduce((sum, bar) => sum + (bar.seconds || 0) * totalOf(bar), 0);
    const mean = waited / bars.reduce((sum, bar) => sum + totalOf(bar), 0);
    return chart(activity, {
        title: "Response time",
        unit: "a rise can mean that a site is strained",
        scale: [formatDuration(top), formatDuration(top / 2), "0"],
        summary: `At most ${formatDuration(slowest)}`,
    }, columns, element("ul", "key",
        element("li", "tone-note", "Average ", element("strong", "", formatDuration(mean)))));
}
