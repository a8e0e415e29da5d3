// The table of pages. Only one page of rows is in the DOM, whatever the size of the site.

const rowsASheet = 100;

/**
 * @param {Address} address
 * @param {Column[]} shown
 */
function pageRow(address, shown) {
    const row = tableRow(...shown.map(column => cellOf(column, address)));
    shown.forEach((column, i) => row.cells[i].setAttribute("class", column.style || ""));
    return row;
}

/**
 * With every row. Its header is plain text, which a browser repeats on each sheet.
 * @param {Address[]} addresses
 * @param {string[]} keys Of the columns that follow the address.
 */
function printedPages(addresses, keys) {
    const shown = ["url", ...keys].map(key => columns[key]);
    const head =
        element("tr", "", ...shown.map(each => element("th", each.style || "", each.label)));
    const body = element("tbody", "");
    addresses.forEach(address => body.append(pageRow(address, shown)));
    return element("table", "list pages", element("thead", "", head), body);
}

class PageTable {
    /** @param {URLSearchParams} query */
    constructor(query) {
        this.controls = filterControls(query);
        this.sort = Object.keys(columns).find(key => key === query.get("sort")) || "depth";
        this.descending = query.has("down");
        this.columnSet = "";
        this.first = 0;
        /** @type {Address[]} Those of the chosen kind, in order. Typing only filters them. */
        this.sorted = [];
        /** @type {Address[]} */
        this.rows = [];

        this.head = element("tr", "");
        this.body = element("tbody", "");
        this.tally = element("span", "tally");
        this.tally.setAttribute("role", "status");
        this.clear = button("quiet clear no-print", "Clear filters", () => this.clearFilters());
        this.back = button("previous", "Previous", () => this.turn(-1));
        this.forth = button("next", "Next", () => this.turn(1));
        this.pager = element("nav", "row pager no-print", this.back, this.forth);
        this.pager.setAttribute("aria-label", "More rows");
        this.table = element("table", "list pages", element("thead", "", this.head), this.body);

        this.sortRows();
        this.siftRows();
        const sheets = Math.ceil(this.rows.length / rowsASheet);
        const sheet = Math.min(Number(query.get("sheet")), sheets);
        this.first = sheet > 1 ? (Math.floor(sheet) - 1) * rowsASheet : 0;
        this.sets = switcher("Columns", Object.keys(columnSets), query.get("columns"), choice => {
            this.columnSet = choice;
            this.showHead();
            this.showRows();
        });
    }

    content() {
        const filters = element("div", "row filters no-print", ...this.controls);
        filters.setAttribute("role", "search");
        filters.addEventListener("input", event => {
            if (event.target instanceof HTMLSelectElement && event.target.name === "kind") {
                this.sortRows();
            }
            this.siftRows();
            this.showRows();
        });
        const download = button("quiet download no-print", "Download as CSV", () => this.save());
        return [
            filters,
            element("div", "row spread table-head",
                element("span", "row remark", this.tally, this.clear, download), this.sets),
            element("div", "card scroll-x", this.table),
            this.pager,
        ];
    }

    filter() {
        return Object.fromEntries(this.controls.map(control => [control.name, control.value]));
    }

    /** The "kind" menu selects what the table lists, so "Clear filters" leaves it alone. */
    narrowingControls() {
        return this.controls.filter(control => control.name !== "kind");
    }

    clearFilters() {
        for (const control of this.narrowingControls()) {
            control.value = "";
        }
        this.siftRows();
        this.showRows();
        this.controls[0].focus();
    }

    sortRows() {
        const addresses = addressesOfKind(this.filter().kind);
        this.sorted = sortedBy(addresses, columns[this.sort], this.descending);
    }

    siftRows() {
        this.rows = matchingAddresses(this.sorted, this.filter());
        this.first = 0;
    }

    /** @param {string} key */
    sortBy(key) {
        this.descending = key === this.sort ? !this.descending : columns[key].style === "number";
        this.sort = key;
        this.sortRows();
        this.siftRows();
        this.showOrder();
        this.showRows();
    }

    /** @param {1 | -1} step */
    turn(step) {
        this.first += step * rowsASheet;
        this.showRows();
        this.body.querySelectorAll("a")[0].focus({ preventScroll: true });
        this.tally.scrollIntoView();
    }

    save() {
        const link = element("a", "");
        link.href = URL.createObjectURL(new Blob([csvOf(this.rows)], { type: "text/csv" }));
        link.download = `${audit.site}-pages.csv`;
        link.click();
        URL.revokeObjectURL(link.href);
    }

    shownKeys() {
        return ["url", ...columnSets[this.columnSet]];
    }

    showHead() {
        this.head.replaceChildren(...this.shownKeys().map(key => {
            const sorter = button("", columns[key].label, () => this.sortBy(key));
            sorter.value = key;
            return element("th", columns[key].style || "", sorter);
        }));
        this.showOrder();
    }

    showOrder() {
        const order = this.descending ? "descending" : "ascending";
        this.shownKeys().forEach((key, i) =>
            this.head.cells[i].setAttribute("aria-sort", key === this.sort ? order : "none"));
    }

    showRows() {
        const shown = this.shownKeys().map(key => columns[key]);
        const sheet = this.rows.slice(this.first, this.first + rowsASheet);
        this.body.replaceChildren(...sheet.map(address => pageRow(address, shown)));
        this.back.disabled = this.first === 0;
        this.forth.disabled = this.first + rowsASheet >= this.rows.length;
        this.pager.hidden = this.rows.length <= rowsASheet;
        this.clear.hidden = this.narrowingControls().every(control => control.value === "");
        this.tally.textContent = this.describe(sheet.length);
        rememberRoute("pages", {
            ...this.filter(),
            columns: this.columnSet,
            sort: this.sort,
            down: this.descending ? 1 : "",
            sheet: this.first > 0 ? this.first / rowsASheet + 1 : "",
        });
    }

    /** @param {number} shown */
    describe(shown) {
        if (shown === 0) {
            return "Nothing matches.";
        }
        const total = countAddresses(this.rows);
        return shown === this.rows.length
            ? total
            : `${formatCount(this.first + 1)} to ${formatCount(this.first + shown)} of ${total}`;
    }
}

/**
 * @param {URLSearchParams} query
 * @returns {View}
 */
function pagesView(query) {
    const table = new PageTable(query);
    const printed = () =>
        [remark(countAddresses(table.rows)), printedPages(table.rows, columnSets[table.columnSet])];
    return { title: "Pages", content: table.content(), printed };
}
