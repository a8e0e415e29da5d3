// The fields of the form for a new job. Each stands for a flag that src/app/ui/form.cpp lets through.

/**
 * @typedef {object} Field
 * @property {string} flag
 * @property {string} label
 * @property {"text" | "email" | "lines" | "tick" | "menu"} type
 * @property {string} [hint]
 * @property {string} [example]
 * @property {[string, string][]} [choices] Values and their labels.
 * @property {Kind[]} [only] The jobs that have it, unless all do.
 * @property {boolean} [isRare] It stands under "More options".
 */

/** @type {[string, string]} */
const ownSite = ["own", "It is my own site, so go fast"];

/** @type {Field[]} */
const fields = [
    {
        flag: "profile", label: "Pace", type: "menu", only: ["crawl"],
        choices: [["", "Polite: one page a second"], ownSite,
            ["broad", "Many sites: follow links anywhere, very slowly"]],
    },
    {
        flag: "profile", label: "Pace", type: "menu", only: ["watch"],
        choices: [["", "Polite: one page a second"], ownSite],
    },
    {
        flag: "profile", label: "Pace", type: "menu", only: ["audit"],
        choices: [["", "Like a visitor: a few requests at once"], ownSite],
    },
    {
        flag: "max-pages", label: "Most pages", type: "text", only: ["crawl", "watch"],
        example: "No limit",
    },
    { flag: "max-pages", label: "Most pages", type: "text", only: ["audit"], example: "500" },
    {
        flag: "contact", label: "Your email address", type: "email", example: "you@example.org",
        hint: "Optional. It goes with each request, so that a site's owner can reach you.",
    },
    {
        flag: "assets", label: "Keep images, styles and scripts too", type: "tick", only: ["crawl"],
    },
    {
        flag: "daemon", label: "Keep watching", type: "tick", only: ["watch"],
        hint: "Visit again each night, for as long as this computer stays on.",
    },
    {
        flag: "main", label: "Compare only the main text", type: "tick", only: ["watch"],
        hint: "Changes to menus and footers are passed over.",
    },
    { flag: "external", label: "Check links to other sites too", type: "tick", only: ["audit"] },
    {
        flag: "no-render", label: "Do without a browser", type: "tick", only: ["audit"],
        hint: "Quicker, but it misses whatever a page's scripts add.",
    },
    ...[
        { flag: "delay", label: "Pause between requests", example: "e.g. 5s" },
        { flag: "max-time", label: "Stop after", example: "e.g. 3h" },
        { flag: "name", label: "The bot's name", example: "Amble" },
        { flag: "info-url", label: "A page about the bot", example: "https://example.org/bot" },
    ].map(field => /** @type {Field} */ ({ ...field, type: "text", isRare: true })),
    {
        flag: "max-depth", label: "Most clicks from the start", type: "text", isRare: true,
        only: ["crawl", "audit"], example: "No limit",
    },
    {
        flag: "at", label: "Time of the nightly visit", type: "text", isRare: true,
        only: ["watch"], example: "e.g. 02:30",
    },
    {
        flag: "scope", label: "Subdomains", type: "menu", isRare: true,
        choices: [["", "The usual"], ["host", "Leave them out"],
            ["domain", "Take them in"]],
    },
    {
        flag: "window", label: "Work only during", type: "lines", isRare: true,
        example: "e.g. Mon-Fri 22:00-06:00",
    },
    {
        flag: "exclude-url", label: "Leave out addresses that match", type: "lines", isRare: true,
        example: "e.g. /archive/", hint: "A regular expression on each line.",
    },
    {
        flag: "ignore", label: "Parts of pages to pass over", type: "lines", isRare: true,
        only: ["watch"], example: "e.g. .advert", hint: "A CSS selector on each line.",
    },
    {
        flag: "refresh", label: "Fetch the stored pages again", type: "tick", isRare: true,
        only: ["crawl", "audit"],
    },
    {
        flag: "mobile", label: "Use a phone's screen", type: "tick", isRare: true, only: ["audit"],
    },
];

/** @param {Kind} kind */
function fieldsOf(kind) {
    return fields.filter(field => !field.only || field.only.includes(kind));
}

/** @param {string} text */
function linesOf(text) {
    return text.split("\n").map(line => line.trim()).filter(Boolean);
}

/**
 * A value that an earlier run had is offered too, whatever it is.
 * @param {[string, string][]} choices
 * @param {string} value
 */
function menuOf(choices, value) {
    const options = choices.map(([each, label]) => new Option(label, each));
    const isOffered = choices.some(([each]) => each === value);
    return element("select", "", ...options, !isOffered && new Option(value, value));
}

/**
 * Shows the field's part of `form`, and keeps that as the reader sets it.
 * @param {Field} field
 * @param {Form} form
 */
function fieldFor({ flag, label, type, hint, example, choices }, form) {
    const values = form.flags[flag] || [];
    const value = type === "lines" ? values.join("\n") : values[values.length - 1] || "";
    if (type === "tick") {
        const tick = having(element("input", ""), { type: "checkbox", name: flag });
        tick.checked = /^(true|yes)$/i.test(value);
        tick.addEventListener("input", () => { form.flags[flag] = tick.checked ? ["true"] : []; });
        return labelled(label, tick, hint);
    }
    const typed = type === "lines" ? element("textarea", "")
        : having(element("input", ""), { type });
    const control = choices ? menuOf(choices, value)
        : having(typed, { placeholder: example || "", spellcheck: "false" });
    Object.assign(control, { name: flag, value });
    control.addEventListener("input", () => { form.flags[flag] = linesOf(control.value); });
    return labelled(label, control, hint);
}
