// The view for a new job: a form, and beside it the plan, from which alone a job starts.

/**
 * @param {OpenForm} form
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
            // A file's field would come back empty, though the file was still there.
            form.fields[kind].filter(({ type }) => type === "file")
                .forEach(({ flag }) => delete form.flags[flag]);
            onChoice();
        });
        return element("label", "card choice", radio, emblem(kind),
            element("strong", "", `${kinds[kind].name}: ${kinds[kind].aim.toLowerCase()}`),
            element("span", "remark", kinds[kind].about));
    });
    return having(element("div", "choices compact", ...choices),
        { "role": "radiogroup", "aria-label": "Kind of job" });
}

/** @param {Form} form */
function sitesField(form) {
    const input = having(element("input", "large"), {
        name: "sites", inputmode: "url", autocomplete: "off", spellcheck: "false",
        placeholder: form.again ? "The same sites as last time" : "example.com",
    });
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
 * @param {string} heading
 * @param {OpenForm} form
 */
function fieldGroup(heading, form) {
    const fields = form.fields[form.kind].filter(({ group }) => group === heading);
    const hasFolder = !form.again && fields.some(({ flag }) => flag === "seeds");
    const group = element("details", "", element("summary", "", element("span", "what", heading)),
        element("div", "stack body",
            element("div", "fields", ...fields.map(field => fieldFor(field, form)),
                hasFolder && folderField(form)),
            trialFor(fields, form)));
    group.open = fields.some(({ flag }) => (form.flags[flag] || []).length > 0
        || [...form.kept, ...form.lacking].includes(flag));
    return group;
}

/** @param {OpenForm} form */
function formFields(form) {
    const offered = form.fields[form.kind];
    const usual = offered.filter(({ group }) => !group).map(field => fieldFor(field, form));
    const groups = [...new Set(offered.map(({ group }) => group))].filter(Boolean)
        .map(heading => fieldGroup(heading, form));
    const more = element("details", "more-options", element("summary", "", "More options"),
        element("div", "card entries groups", ...groups));
    more.open = groups.some(group => group.open);
    return [sitesField(form), element("div", "fields usual", ...usual), more];
}

/**
 * Without what was entered for another kind of job.
 * @param {OpenForm} form
 * @returns {Form}
 */
function submitted({ kind, name, again, adds, sites, flags, fields }) {
    const entries = Object.entries(flags)
        .filter(([given]) => fields[kind].some(({ flag }) => flag === given));
    return { kind, name, again, adds, sites, flags: Object.fromEntries(entries) };
}

/**
 * Opens the groups that hide it.
 * @param {Element} part
 */
function reveal(part) {
    for (let at = part.closest("details"); at; at = at.parentElement?.closest("details") || null) {
        at.open = true;
    }
}

/**
 * Moves to the field whose name begins amble's error.
 * @param {HTMLElement} holder
 * @param {Error} error
 */
function blameField(holder, error) {
    const name = [...holder.querySelectorAll(".field > .name")].find(({ textContent: label }) => (
        [":", ",", " "].some(end => error.message.startsWith(label + end))));
    const control = name?.parentElement?.querySelector("[name], button");
    if (control instanceof HTMLElement) {
        reveal(control);
        having(control, { "aria-invalid": "true" }).focus();
    }
    return error;
}

/**
 * The address may name a job to run `again`, and settings to `set`, such as "render timeout=2m".
 * @param {URLSearchParams} parameters
 * @returns {Promise<OpenForm>}
 */
async function firstForm(parameters) {
    const again = parameters.get("again") || "";
    const asked = parameters.get("kind");
    /** @type {OpenForm} */
    const form = {
        kind: asked === "crawl" || asked === "watch" ? asked : "audit",
        name: "", again, adds: false, sites: [], flags: {}, kept: [], lacking: [], left_out: [],
        ...await ask("form", { job: again }),
    };
    for (const setting of (parameters.get("set") || "").split(" ").filter(Boolean)) {
        const [flag, value = "true"] = setting.split("=");
        form.flags[flag] = [value];
    }
    if (parameters.has("practice")) {
        await usePracticeSite(form);
    }
    return form;
}

/** @param {Form} form */
async function usePracticeSite(form) {
    form.sites = [(await ask("practice")).url];
    // The site is smaller than this, which keeps its plan from guessing at a large one.
    if (!form.flags["max-pages"]?.length) {
        form.flags["max-pages"] = ["30"];
    }
}

/**
 * With the limit that it has reached, a job could not go on. An audit has one by default.
 * @param {Form} form
 * @param {number} pages How many it has read, or 0 if it is not to go on.
 */
function liftLimit(form, pages) {
    const limit = form.flags["max-pages"]?.[0];
    if (pages === 0 || !(limit ? pages >= Number(limit) : form.kind === "audit")) {
        return "";
    }
    form.flags["max-pages"] = ["none"];
    return element("p", "notice tone-info", `The last run ended after ${counted(pages, "page")}. `
        + "So that it can go on, “Most pages” is now “none”. A higher number will do too.");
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
    const lifted = liftLimit(form, Number(parameters.get("past")));
    const heading = form.again ? `Run this ${form.kind} again` : "New job";
    const panel = planPanel(adds => {
        form.adds = adds;
        sheet.requestSubmit();
    });
    const holder = element("div", "stack");
    const showFields = () => holder.replaceChildren(...formFields(form));
    const practise = action("quiet", ["Use the practice site"], async () => {
        await usePracticeSite(form);
        holder.firstChild?.replaceWith(sitesField(form));
        /** @type {HTMLInputElement} */ (holder.querySelector("[name=max-pages]"))
            .value = String(form.flags["max-pages"]);
        sheet.requestSubmit();
    });
    const buttons = element("div", "row spread",
        submitButton("Show the plan"), !form.again && practise);
    const sheet = workingForm("card stack sheet", [holder, buttons],
        () => panel.show(submitted(form))
            .catch(error => Promise.reject(blameField(holder, error))));

    view.addEventListener("input", event => {
        /** @type {Element} */ (event.target).removeAttribute("aria-invalid");
        holder.querySelectorAll(".outcome").forEach(outcome => outcome.replaceChildren());
        panel.clear();
        // A plan that is on its way is withdrawn too, so the next must not wait for it.
        sheet.removeAttribute("aria-busy");
    });
    sheet.addEventListener("invalid", event => reveal(/** @type {Element} */ (event.target)), true);
    showFields();
    document.title = `${heading} · amble`;
    view.append(element("h1", "", heading), lifted,
        form.again ? leftOutNotice(form.left_out) || "" : kindChooser(form, showFields),
        element("div", "planning", sheet, panel.view));
    const flag = CSS.escape(parameters.get("edit") || "none");
    const wanted = holder.querySelector(`[name=${flag}], [data-saved=${flag}] button`);
    // Both wait until the view is in the page.
    if (wanted instanceof HTMLElement) {
        reveal(wanted);
        setTimeout(() => wanted.focus());
    } else if (form.again || form.sites.length > 0) {
        setTimeout(() => sheet.requestSubmit());
    }
}
