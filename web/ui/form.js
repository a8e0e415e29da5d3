// The view for a new job: a form, and beside it the plan, from which alone a job starts.

/**
 * @param {Form} form
 * @param {() => void} onChoice
 */
function kindChooser(form, onChoice) {
    const choices = /** @type {Kind[]} */ (Object.keys(kinds)).map(kind => {
        const radio = having(element("input", "visually-hidden"),
            { type: "radio", name: "kind", value: kind });
        radio.checked = kind === form.kind;
        radio.addEventListener("input", () => {
            form.kind = kind;
            delete form.flags.profile;
            onChoice();
        });
        return element("label", "card choice", radio, emblem(kind),
            element("strong", "", `${kinds[kind].name}: ${kinds[kind].aim.toLowerCase()}`),
            element("span", "remark", kinds[kind].about));
    });
    return having(element("div", "choices compact", ...choices),
        { "role": "radiogroup", "aria-label": "Kind of job" });
}

/**
 * @param {Form} form
 * @param {boolean} isAgain
 */
function sitesField(form, isAgain) {
    const input = having(element("input", "large"), {
        name: "sites", inputmode: "url", autocomplete: "off", spellcheck: "false",
        placeholder: isAgain ? "The same sites as last time" : "example.com",
    });
    input.required = !isAgain;
    input.value = form.sites.join(" ");
    input.addEventListener("input", () => {
        form.sites = input.value.split(/[,;]?\s+/).filter(Boolean);
    });
    const hint = form.kind === "audit" ? "" : "For several sites, put spaces between them.";
    return labelled("The site's address", input, hint);
}

/** @param {Form} form */
function folderField(form) {
    const input = having(element("input", ""), { name: "dir", placeholder: "Named for the site" });
    input.value = form.name;
    input.addEventListener("input", () => { form.name = input.value.trim(); });
    return labelled("Folder", input);
}

/**
 * @param {OpenForm} form
 * @param {boolean} isAgain
 */
function formFields(form, isAgain) {
    const offered = form.fields[form.kind];
    const build = (/** @type {boolean} */ rare) => offered
        .filter(field => field.is_rare === rare).map(field => fieldFor(field, form));
    const more = element("details", "more-options", element("summary", "", "More options"),
        element("div", "fields", folderField(form), ...build(true)));
    more.open = offered.some(field => field.is_rare && (form.flags[field.flag] || []).length > 0);
    return [sitesField(form, isAgain), element("div", "fields usual", ...build(false)), more];
}

/**
 * Without what was entered for another kind of job.
 * @param {OpenForm} form
 * @returns {Form}
 */
function submitted({ kind, name, sites, flags, fields }) {
    const entries = Object.entries(flags)
        .filter(([given]) => fields[kind].some(({ flag }) => flag === given));
    return { kind, name, sites, flags: Object.fromEntries(entries) };
}

/**
 * Moves to the field that amble's error names, and puts the error in that field's words.
 * @param {HTMLElement} holder
 * @param {Error} error
 */
function blameField(holder, error) {
    const [place, flag] = /^(?:--([a-z-]+)|start URL): /.exec(error.message) || [];
    const control = place && holder.querySelector(`[name="${flag || "sites"}"]`);
    if (!(control instanceof HTMLElement)) {
        return error;
    }
    having(control.closest("details") || element("div", ""), { open: "" });
    having(control, { "aria-invalid": "true" }).focus();
    const name = /** @type {Element} */ (control.parentElement).querySelector(".name");
    return new Error(error.message.replace(place, `${name ? name.textContent : flag}: `));
}

/**
 * @param {URLSearchParams} parameters
 * @returns {Promise<OpenForm>}
 */
async function firstForm(parameters) {
    if (parameters.has("again")) {
        const last = await ask("form", { job: parameters.get("again") });
        if (last.kind === "crawl") {
            last.flags.refresh = parameters.has("afresh") ? ["true"] : [];
        }
        return last;
    }
    const asked = parameters.get("kind");
    /** @type {OpenForm} */
    const form = {
        kind: asked === "crawl" || asked === "watch" ? asked : "audit",
        name: "",
        sites: [],
        flags: {},
        fields: (await ask("form")).fields,
    };
    return parameters.has("practice") ? Object.assign(form, await practiceFields()) : form;
}

/** The site is smaller than the limit, which keeps its plan from guessing at a large one. */
async function practiceFields() {
    return { sites: [(await ask("practice")).url], flags: { "max-pages": ["30"] } };
}

/** @param {string[]} flags */
function leftOutNotice(flags) {
    return flags.length > 0 && element("p", "notice tone-warn",
        "The last run also had settings that are not remembered, and that this form does not "
        + "offer. To keep them, run it from a terminal: ",
        element("code", "foreign", flags.join(" ")));
}

/** @type {View} */
async function showForm(view, parameters) {
    const form = await firstForm(parameters);
    const isAgain = parameters.has("again");
    const heading = isAgain ? `Run this ${form.kind} again` : "New job";
    const panel = planPanel();
    const holder = element("div", "stack");
    const showFields = () => holder.replaceChildren(...formFields(form, isAgain));
    const practise = action("quiet", ["Use the practice site"], async () => {
        Object.assign(form, await practiceFields());
        showFields();
        sheet.requestSubmit();
    });
    const buttons = element("div", "row spread",
        submitButton("Show the plan"), !isAgain && practise);
    const sheet = workingForm("card stack sheet", [holder, buttons],
        () => panel.show(submitted(form))
            .catch(error => Promise.reject(blameField(holder, error))));

    view.addEventListener("input", event => {
        /** @type {Element} */ (event.target).removeAttribute("aria-invalid");
        panel.clear();
    });
    showFields();
    document.title = `${heading} · amble`;
    view.append(element("h1", "", heading),
        isAgain ? leftOutNotice(form.left_out || []) || "" : kindChooser(form, showFields),
        element("div", "planning", sheet, panel.view));
    if (isAgain || form.sites.length > 0) {
        setTimeout(() => sheet.requestSubmit()); // Once the view is in the page.
    }
}
