// Keyboard shortcuts.

/** @typedef {Record<string, (() => void) | undefined>} Shortcuts By `KeyboardEvent.key`. */

/**
 * Keys with a modifier, and those that choose in a menu, are left to the browser.
 * @param {KeyboardEvent} event
 * @param {Shortcuts} shortcuts
 */
function runShortcut(event, shortcuts) {
    const action = shortcuts[event.key];
    const modified = event.ctrlKey || event.metaKey || event.altKey || event.isComposing;
    if (action && !modified && !(event.target instanceof HTMLSelectElement)) {
        event.preventDefault();
        action();
    }
}

/**
 * Moves the focus to the first of `stops` after it, or the last before it.
 * @param {Iterable<Element>} stops In document order.
 * @param {1 | -1} step
 */
function focusNext(stops, step) {
    const focused = document.activeElement || document.body;
    const side = step > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
    const next = (step > 0 ? [...stops] : [...stops].reverse())
        .find(stop => focused.compareDocumentPosition(stop) & side);
    if (next instanceof HTMLElement) {
        next.focus();
    }
}
