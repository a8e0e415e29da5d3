// A crawl's report works without this script, which adds the theme and collapses long tables.

/// <reference path="../shared/elements.js" />
/// <reference path="../shared/theme.js" />

const rowsAtFirst = 15;

/**
 * Shows a table's first rows, with a button for the rest and a box that filters all of them,
 * and those of a list's later pages too.
 * @param {HTMLTableElement} table
 */
function collapseLongTable(table) {
    const card = table.parentElement;
    const rows = Array.from(table.tBodies[0].rows);
    if (!card || rows.length <= rowsAtFirst) {
        return;
    }
    const template = document.getElementById("later-rows");
    const later = template instanceof HTMLTemplateElement ? [...template.content.children] : [];
    const found = table.createTBody();
    let most = rowsAtFirst;
    const filter = element("input", "filter no-print");
    filter.type = "search";
    filter.placeholder = "Filter";
    filter.setAttribute("aria-label", "Filter the table");
    const none = element("p", "padded muted", "No row matches.");
    const more = button("more", "", () => {
        most = Infinity;
        show();
        card.focus({ preventScroll: true });
    });

    function show() {
        const wanted = filter.value.trim().toLowerCase();
        const isMatch = (/** @type {Element} */ row) => (row.textContent || "").toLowerCase()
            .includes(wanted);
        let matches = 0;
        for (const row of rows) {
            row.hidden = !isMatch(row) || ++matches > most;
        }
        found.replaceChildren();
        for (const row of wanted ? later.filter(isMatch) : []) {
            if (++matches <= most) {
                found.append(row);
            }
        }
        none.hidden = matches > 0;
        more.hidden = matches <= most;
        more.textContent = `Show all ${formatCount(matches)}`;
    }

    filter.addEventListener("input", show);
    window.addEventListener("beforeprint", () => more.click());
    filter.hidden = document.getElementById("search-elsewhere") !== null;
    card.before(filter);
    card.append(none, more);
    show();
}

byId("theme", HTMLSelectElement).hidden = false;
setUpTheme();
document.querySelectorAll("table").forEach(collapseLongTable);
