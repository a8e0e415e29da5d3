// Addresses of views, in the part of the URL after "#".

/**
 * @param {string} view
 * @param {Record<string, string | number>} [query] Empty values are left out.
 */
function routeTo(view, query = {}) {
    const pairs = Object.entries(query).map(([key, value]) => [key, String(value)]);
    const text = String(new URLSearchParams(pairs.filter(([, value]) => value !== "")));
    return text ? `#${view}?${text}` : `#${view}`;
}

/**
 * Keeps the state of a view's controls in the address, for Back, reloads and bookmarks.
 * @param {string} view
 * @param {Record<string, string | number>} query
 */
function rememberRoute(view, query) {
    history.replaceState(history.state, "", routeTo(view, query));
}
