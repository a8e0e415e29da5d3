// The tab that searches a job's stored text.

/**
 * @param {string} job
 * @param {Hit} hit
 */
function hitEntry(job, hit) {
    const snippet = hit.snippet
        .map((piece, i) => (i % 2 === 1 ? element("mark", "", piece) : piece));
    return element("li", "hit", storedLink(job, hit),
        element("span", "remark foreign", hit.url), element("p", "foreign", ...snippet));
}

/**
 * @param {string} job
 * @param {Hits} hits
 */
function searchResults(job, { rows, matches, indexed, is_current: isCurrent }) {
    const tally = `Found in ${formatCount(matches)} of ${counted(indexed, "page")}.`
        + (isCurrent ? "" : " More pages are still to be indexed: search again to take them in.");
    return [having(element("p", "muted", tally), { role: "status" }),
        rows.length > 0 && element("ol", "card entries", ...rows.map(hit => hitEntry(job, hit)))];
}

/**
 * @param {string} job
 * @param {URLSearchParams} parameters
 * @returns {Tab}
 */
function searchTab(job, parameters) {
    const box = searchBox("Words to search for", "Search the text of every stored page");
    let words = box.value = parameters.get("words") || "";
    const list = pagedList(offset => ask("search", { job, words, offset }),
        hits => searchResults(job, hits));
    const form = workingForm("row filters", [box, submitButton("Search")], () => {
        words = box.value;
        keepInAddress({ words });
        return list.restart();
    });
    box.required = true;
    if (words) {
        list.refresh().catch(error => toast(messageOf(error), "tone-bad"));
    } else {
        list.view.append(emptyCard("Search what amble has read",
            "A page must have all of your words. Put a phrase in quotes, end a word with * to "
            + "match its beginning, or join words with OR."));
    }
    return { parts: [form, list.view] };
}
