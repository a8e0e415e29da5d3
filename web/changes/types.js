// The data that src/jobs/watch/digest/changes_page.cpp writes. The scripts of this folder are
// joined into one module, so they share their top-level names.

/// <reference path="../shared/diff_table.js" />
/// <reference path="../shared/elements.js" />
/// <reference path="../shared/figures.js" />
/// <reference path="../shared/keys.js" />
/// <reference path="../shared/theme.js" />

/** @typedef {"changed" | "added" | "moved" | "gone" | "removed"} ChangeKind */
/** @typedef {ChangeKind | "problem"} Kind */

/**
 * @typedef {object} Diff
 * @property {Row[]} rows
 * @property {number} added Lines, whether or not they are among the rows.
 * @property {number} removed
 * @property {boolean} cut Whether rows were left out for lack of room.
 */

/**
 * @typedef {object} Change
 * @property {string} url
 * @property {string} site
 * @property {ChangeKind} kind
 * @property {string} title
 * @property {string} [moved_to]
 * @property {string} [previous_at]
 * @property {Diff} [diff] Without the edits that it shares.
 * @property {number[]} [shares] Indexes into its visit's shared edits.
 * @property {boolean} [minor]
 * @property {boolean} [beside_major] It holds the minor lines of a change that is listed as major.
 */

/** @typedef {{diff: Diff, pages: number, minor: boolean}} SharedEdit */

/**
 * @typedef {object} Problem
 * @property {string} site
 * @property {string} summary
 * @property {string} detail
 * @property {string[]} examples
 */

/**
 * @typedef {object} Visit
 * @property {number} number
 * @property {string} started_at
 * @property {string} took
 * @property {boolean} baseline
 * @property {{listed: number, fetched: number}} counts
 * @property {Record<ChangeKind, number>} totals Of the major changes, with those left out.
 * @property {number} minor_total
 * @property {string[]} notes
 * @property {Change[]} changes
 * @property {SharedEdit[]} shared
 * @property {Problem[]} problems
 * @property {number} problem_total
 */

/** @typedef {{heading: string, visits: Visit[], earlier_visits: number}} Timeline */
