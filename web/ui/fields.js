// The controls of the form for a new job. The server describes each, from the option that it sets.

const largestUpload = 50e6;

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

/** @param {Uint8Array} bytes */
function base64Of(bytes) {
    let text = "";
    for (let at = 0; at < bytes.length; at += 8192) {
        text += String.fromCharCode(...bytes.subarray(at, at + 8192));
    }
    return btoa(text);
}

/**
 * A file's bytes go to amble as they are, which then reads them as it would the file.
 * @param {Field} field
 * @param {Form} form
 */
function fileField({ flag, label, hint }, form) {
    const text = having(element("textarea", ""),
        { name: flag, placeholder: "Paste it here, or choose a file", spellcheck: "false" });
    const picker = having(element("input", ""),
        { "type": "file", "name": `${flag}-file`, "aria-label": `${label}, as a file` });
    const keep = (/** @type {Uint8Array} */ bytes) => {
        form.flags[flag] = bytes.length > 0 ? [base64Of(bytes)] : undefined;
    };
    text.addEventListener("input", () => {
        picker.value = "";
        keep(new TextEncoder().encode(text.value.trim() && text.value));
    });
    picker.addEventListener("change", async () => {
        const file = picker.files?.[0] || new Blob();
        const fits = file.size <= largestUpload;
        picker.setCustomValidity(fits ? "" : `It may have ${formatBytes(largestUpload)} at most.`);
        text.value = "";
        keep(new Uint8Array(picker.reportValidity() ? await file.arrayBuffer() : []));
        picker.dispatchEvent(new Event("input", { bubbles: true }));
    });
    return element("div", "upload", labelled(label, text, hint), picker);
}

/**
 * Shows the field's part of `form`, and keeps that as the reader sets it.
 * @param {Field} field
 * @param {Form} form
 */
function editableField(field, form) {
    const { flag, label, type, hint, example, choices } = field;
    const values = form.flags[flag] || [];
    const value = type === "lines" ? values.join("\n") : values[values.length - 1] || "";
    if (type === "file") {
        return fileField(field, form);
    }
    if (type === "tick") {
        const tick = having(element("input", ""), { type: "checkbox", name: flag });
        tick.checked = /^(true|yes)$/i.test(value);
        tick.addEventListener("input", () => { form.flags[flag] = tick.checked ? ["true"] : []; });
        return labelled(label, tick, hint);
    }
    const typed = type === "lines" ? element("textarea", "") : having(element("input", ""),
        { type, autocomplete: type === "password" ? "new-password" : "on" });
    const control = type === "menu" ? menuOf(choices, value)
        : having(typed, { placeholder: example, spellcheck: "false" });
    Object.assign(control, { name: flag, value });
    control.addEventListener("input", () => {
        const lines = type === "password" ? [control.value].filter(Boolean)
            : linesOf(control.value);
        // A saved secret goes only by its own button.
        form.flags[flag] = field.is_hidden && lines.length === 0 ? undefined : lines;
    });
    return labelled(label, control, hint);
}

/**
 * amble never sends a secret or a file back, so one from an earlier run is only named.
 * @param {Field} field
 * @param {OpenForm} form
 * @returns {HTMLElement}
 */
function fieldFor(field, form) {
    const isKept = form.kept.includes(field.flag);
    if (!isKept && !form.lacking.includes(field.flag)) {
        return editableField(field, form);
    }
    /** @type {(verb: string, values: string[] | undefined) => HTMLElement} */
    const choice = (verb, values) => having(button("quiet", verb, () => {
        form.flags[field.flag] = values;
        const editable = editableField(field, form);
        shown.replaceWith(editable);
        editable.dispatchEvent(new Event("input", { bubbles: true }));
        /** @type {HTMLElement} */ (editable.querySelector("[name]")).focus();
    }), { "aria-label": `${verb}: ${field.label}` });
    const shown = having(element("div", "field", element("span", "name", field.label),
        element("div", "row",
            isKept ? badge("tone-good", "Saved") : badge("tone-warn", "Given in a terminal"),
            choice(isKept ? "Change" : "Enter it again", undefined), choice("Remove", []))),
    { "data-saved": field.flag });
    return shown;
}
