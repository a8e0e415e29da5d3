// The data that src/jobs/audit/report writes. The scripts of this folder are joined into one
// module, so they share their top-level names.

/// <reference path="../shared/diff_table.js" />
/// <reference path="../shared/elements.js" />
/// <reference path="../shared/figures.js" />
/// <reference path="../shared/keys.js" />
/// <reference path="../shared/routes.js" />
/// <reference path="../shared/theme.js" />

/** @typedef {"error" | "warning" | "notice"} Severity */
/** @typedef {number} UrlId An index into the table "urls". */

/**
 * @typedef {object} Check
 * @property {string} id
 * @property {string} family
 * @property {string} title
 * @property {string} why
 * @property {string} fix
 * @property {string} [source] The documentation that its rule comes from.
 * @property {boolean} [hidden] It only stands for other checks.
 * @property {string} [not_measured] The reason.
 */

/**
 * The element with the id "data".
 * @typedef {object} Summary
 * @property {string} site
 * @property {UrlId} start
 * @property {string} started_at
 * @property {string} took
 * @property {string} version
 * @property {string} user_agent
 * @property {boolean} partial Whether pages were left unread.
 * @property {boolean} rendered
 * @property {boolean} mobile
 * @property {boolean} external
 * @property {{warning: boolean, text: string}[]} notices
 * @property {{grade: string, text: string, score: number}} verdict
 * @property {string} lab The simulated phone and network.
 * @property {string[]} segments
 * @property {string[]} extractions
 * @property {{url: string, entries: number, fault: string}[]} sitemaps
 * @property {Check[]} checks
 * @property {{at: string, not_rechecked: number, pages: string, caveats: string[]}} [previous]
 */

/**
 * @typedef {object} Snapshot
 * @property {number} words
 * @property {number} links
 * @property {string} [title]
 * @property {string} [description]
 * @property {string} [h1]
 * @property {string} [canonical]
 * @property {boolean} [noindex]
 * @property {boolean} [nofollow]
 */

/**
 * Times are in milliseconds.
 * @typedef {object} LabFigures
 * @property {number} [lcp]
 * @property {string} [element] That of the largest paint.
 * @property {number} [cls]
 * @property {string} [shifted] What moved most.
 * @property {number} [tbt]
 * @property {string} [script] The one that blocked most.
 * @property {string} [failure]
 */

/**
 * A row of "urls". What is empty, false or unknown is left out.
 * @typedef {object} UrlRow
 * @property {string} url
 * @property {"page" | "file" | "outside" | "unfetched" | "probe"} kind
 * @property {number} [status] 0 for no answer.
 * @property {string} [reason] Why it was not requested, answered or read.
 * @property {string} [type]
 * @property {number} [size]
 * @property {number} [ms]
 * @property {UrlId} [redirect]
 * @property {string} [indexability]
 * @property {boolean} [sitemap]
 * @property {number} [depth]
 * @property {UrlId} [parent] The one before it on a shortest way from the start page.
 * @property {number} [inlinks]
 * @property {number} [outlinks]
 * @property {number} [score]
 * @property {Snapshot} [seen] What the checks judged.
 * @property {Snapshot} [raw] Only for a page that was rendered.
 * @property {string} [language]
 * @property {string[][]} [extracted]
 * @property {string} [segment]
 * @property {LabFigures} [lab]
 */

/**
 * A row of "links" lists these for one URL. A bare number is a target, with the wording of the
 * last reference to that target.
 * @typedef {object} Reference
 * @property {UrlId} to
 * @property {string} [kind] Left out for a link.
 * @property {string} [text]
 * @property {string} [rel]
 * @property {boolean} [scripted]
 */

/**
 * In "findings", each issue's row is followed by the rows of its causes.
 * @typedef {object} IssueRow
 * @property {number} check
 * @property {Severity} severity
 * @property {number} [priority] Its place among what to fix first.
 * @property {number[]} consequences The checks whose cases follow from this issue's.
 */

/**
 * @typedef {object} CauseRow
 * @property {number[]} steps From one URL's id to the next, starting at 0.
 * @property {(string | 0 | 1)[]} details 0 repeats the last, and 1 is another URL of that case.
 * @property {number[]} [fresh] The indexes of those that the last audit did not have.
 * @property {boolean} [continues] Whether this is more of the row before.
 */

/**
 * A row of "fixed". `urls` may hold fewer than `count`.
 * @typedef {{check: string, severity: Severity, detail: string, count: number, urls: string[]}} Fix
 */

/** @typedef {{path: string, field: string, before: string, after: string}} PageChange */
/** @typedef {{rows: Row[], left_out: number}} Excerpt */
/** @typedef {{url: UrlId, text: Excerpt, markup?: Excerpt}} Rendering A row of "renderings". */
/** @typedef {{url: UrlId, image: string}} Screenshot A row of "screenshots". */
