// The words, figures and badges that the app and the reports have in common.

/** @type {Record<string, string>} By a severity, a kind of change, or a job's state. */
const tones = {
    error: "tone-bad", warning: "tone-warn", notice: "tone-info",
    changed: "tone-info", added: "tone-good", moved: "tone-note",
    gone: "tone-bad", removed: "tone-plain", minor: "tone-plain", problem: "tone-warn",
    running: "tone-good", paused: "tone-warn", waiting: "tone-info",
    stopped: "tone-plain", done: "tone-plain", failed: "tone-bad",
};

/** @type {Record<string, string>} For a change that has no diff to show. */
const changeMeanings = {
    changed: "It differs, with no text to show.",
    added: "New in the sitemaps.",
    moved: "Redirects permanently.",
    gone: "Answers 404 or 410.",
    removed: "No longer in the sitemaps.",
};

/** So that "/page/2" comes before "/page/10". */
const compareNaturally = new Intl.Collator("en", { numeric: true }).compare;

/** @param {string} text */
function capitalised(text) {
    return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} value */
function briefly(value) {
    return formatCount(value >= 10 ? Math.round(value) : Number(value.toPrecision(2)));
}

/** @param {number} bytes */
function formatBytes(bytes) {
    const units = ["B", "KB", "MB", "GB", "TB"];
    const power = Math.min(Math.floor(Math.log10(bytes + 1) / 3), units.length - 1);
    return `${briefly(bytes / 1000 ** power)} ${units[power]}`;
}

/** @param {number} seconds */
function formatDuration(seconds) {
    if (seconds < 1) {
        return `${briefly(seconds * 1000)} ms`;
    }
    if (seconds < 90) {
        return `${briefly(seconds)} s`;
    }
    if (seconds < 90 * 60) {
        return `${Math.round(seconds / 60)} min`;
    }
    const hours = seconds / 3600;
    return hours < 48 ? `${briefly(hours)} h` : `${briefly(hours / 24)} days`;
}

/** @param {number} milliseconds */
function formatWait(milliseconds) {
    return formatDuration(milliseconds / 1000);
}

/**
 * @param {string} tone
 * @param {string} text
 */
function badge(tone, text) {
    return element("span", `badge ${tone}`, text);
}

/** @param {string} name One of `tones`. */
function namedBadge(name) {
    return badge(tones[name], capitalised(name));
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {(Element | string)[]} children
 */
function shape(tag, attributes, ...children) {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
    made.append(...children);
    return made;
}

/**
 * A lone bar, as charts.css describes it.
 * @param {string} tone
 * @param {number} share From 0 to 1.
 */
function bar(tone, share) {
    // A share too small to see would read as none.
    const width = `${share > 0 ? Math.max(100 * share, 0.8).toFixed(1) : 0}%`;
    return shape("svg", { "class": `bar ${tone}`, "aria-hidden": "true" },
        shape("rect", { width, height: "100%", rx: "3" }));
}
