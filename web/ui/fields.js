// The controls of the form for a new job. The server describes each, from the option that it sets.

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
    const control = type === "menu" ? menuOf(choices, value)
        : having(typed, { placeholder: example, spellcheck: "false" });
    Object.assign(control, { name: flag, value });
    control.addEventListener("input", () => { form.flags[flag] = linesOf(control.value); });
    return labelled(label, control, hint);
}
