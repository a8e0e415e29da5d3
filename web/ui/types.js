// What src/app/ui answers. Times are RFC 3339. This file is for the type checker alone.

/// <reference path="../shared/diff_table.js" />
/// <reference path="../shared/elements.js" />
/// <reference path="../shared/figures.js" />
/// <reference path="../shared/keys.js" />
/// <reference path="../shared/routes.js" />
/// <reference path="../shared/theme.js" />

/** @typedef {"crawl" | "watch" | "audit"} Kind */
/** @typedef {"running" | "paused" | "waiting" | "stopped" | "done"} State */
/** @typedef {Record<string, number | undefined>} Counts */

/**
 * Part of `amble status --json`.
 * @typedef {object} Status
 * @property {Kind} job
 * @property {State} state
 * @property {string} reason
 * @property {string} updated_at
 * @property {string} started_at
 * @property {string | null} waiting_until
 * @property {number} pages
 * @property {number} queued
 * @property {number} failed
 * @property {number | null} failed_pages
 * @property {number} requests
 * @property {number} bytes
 * @property {number} pages_per_second
 * @property {number | null} seconds_left
 * @property {number} disk_used_bytes
 * @property {number} disk_free_bytes
 * @property {string[]} skipped
 * @property {Record<string, number>} slowed
 * @property {string} [cluster] This and the rest are a cluster's.
 * @property {boolean} [paused]
 * @property {ClusterWorker[]} [workers]
 */

/**
 * @typedef {object} ClusterWorker
 * @property {string} machine
 * @property {string} workspace
 * @property {State | "silent" | "lost"} state
 * @property {string} reason
 * @property {number | null} lease_seconds_left
 * @property {number} sites
 * @property {number} pages
 * @property {number} pages_per_second
 * @property {number} disk_used_bytes
 */

/** @typedef {{machine: string, workspace: string, file: string, offset: number}} Whereabouts */

/**
 * @typedef {object} Visit
 * @property {number} number
 * @property {boolean} baseline
 * @property {number} problems
 * @property {{site: string, words: string, detail: string, example: string}[]} first_problems
 * @property {Counts} changes
 */

/**
 * @typedef {object} Channels
 * @property {Counts} kinds Those of the last visit.
 * @property {number} unsent
 * @property {string} feed Its file: URL, or empty.
 * @property {string} feed_link
 * @property {boolean} has_unit
 */

/**
 * @typedef {object} Gap
 * @property {string} kind
 * @property {number} count
 * @property {string} example
 * @property {string} words
 * @property {string} remedy
 * @property {string} settings What the form is to set for that, or empty.
 */

/** @typedef {{label: string, is_own: boolean, link: string}} Comparison */

/**
 * @typedef {object} JobSummary
 * @property {string} name Of its workspace.
 * @property {string} title What the user has called it, or empty.
 * @property {string} site
 * @property {number} starts
 * @property {Status} status
 * @property {string} failure
 * @property {Visit | null} visit
 * @property {{issues: Counts, cases: number, grade: string, verdict: string} | null} findings
 */

/**
 * @typedef {object} JobList
 * @property {string} folder
 * @property {JobSummary[]} jobs
 * @property {{name: string, error: string}[]} unreadable
 */

/** @typedef {{counts: number[], seconds: number | null}} Bar A count for each of `kinds`. */
/** @typedef {{label: string, tone: string}} AnswerKind */
/** @typedef {{from: string, step_seconds: number, kinds: AnswerKind[], bars: Bar[]}} Activity */
/** @typedef {{title: string, fix: string, severity: string, cases: number, urls: number}} Issue */

/**
 * The last three come only if the overview is asked for.
 * @typedef {object} JobDetails
 * @property {string} report A link, or empty.
 * @property {{label: string, link: string}[]} downloads
 * @property {Activity | null} activity
 * @property {Issue[]} gravest
 * @property {string} output
 */

/** @typedef {JobSummary & JobDetails} Job */

/**
 * @typedef {object} Field
 * @property {string} flag
 * @property {string} label
 * @property {"text" | "email" | "password" | "lines" | "tick" | "menu" | "file"} type
 * @property {string} hint
 * @property {string} example
 * @property {[string, string][]} choices Values and their labels.
 * @property {boolean} is_hidden A secret or a file, which is never sent back.
 * @property {string} group Its heading under "More options", or empty.
 */

/**
 * @typedef {object} Form
 * @property {Kind} kind
 * @property {string} name The folder that the user chose, or empty.
 * @property {string} again The job that it was filled in from, or empty.
 * @property {boolean} adds New sites join the job that is there.
 * @property {string[]} sites
 * @property {Record<string, string[] | undefined>} flags A file's value is in base64.
 */

/** @typedef {Record<"kept" | "lacking" | "left_out", string[]>} LastRun */
/** @typedef {Form & LastRun & {fields: Record<Kind, Field[]>}} OpenForm */

/** @typedef {{id: string, text: string}} Note */

/**
 * Part of `amble plan --json`, and the last four.
 * @typedef {object} Plan
 * @property {Kind} job
 * @property {string} workspace
 * @property {number} seconds
 * @property {number} pages
 * @property {number} requests
 * @property {number} bytes
 * @property {number} disk_bytes
 * @property {number | null} free_disk_bytes
 * @property {{gap_seconds: number, at_once: number}} per_site
 * @property {Estimate | null} later_visit
 * @property {boolean} is_later_visit
 * @property {{trial: string | null, site_pages: string}} basis
 * @property {string[]} remembered
 * @property {Note[]} warnings
 * @property {Note[]} advice
 * @property {boolean} exists
 * @property {boolean} restarts
 * @property {string} may_join
 * @property {string} command
 */

/** @typedef {Pick<Plan, "seconds" | "pages" | "requests" | "bytes" | "disk_bytes">} Estimate */

/**
 * @template Item
 * @typedef {{rows: Item[], more: boolean, note?: string}} Part
 */

/**
 * @typedef {object} SiteRow
 * @property {string} site
 * @property {string} reason Why it was left.
 * @property {number} pages
 * @property {number} queued
 * @property {number} bytes
 * @property {number} gap_seconds
 * @property {number} wait_seconds
 * @property {boolean} excluded
 */

/**
 * @typedef {object} PageRow
 * @property {string} url
 * @property {string} title
 * @property {string} type
 * @property {number | null} status
 * @property {string} error
 * @property {string} fetched_at
 */

/**
 * Text, the start of an element, or its end.
 * @typedef {string | {tag: string, stored?: string} | null} Piece
 */

/**
 * @typedef {object} Copy
 * @property {string} failed_at When a later request failed, if this copy outlasted one.
 * @property {string} redirect_to
 * @property {string} head
 * @property {string} source
 * @property {string} [markdown]
 * @property {Piece[]} outline
 * @property {Whereabouts} [lies] Where a cluster has it.
 */

/**
 * @typedef {PageRow & Copy} Stored
 */

/**
 * @typedef {object} Change
 * @property {string} id
 * @property {number} visit Its number. For a crawl, when the refresh began, in microseconds.
 * @property {string} kind
 * @property {"major" | "minor"} weight
 * @property {string} url
 * @property {string} title
 * @property {string} moved_to
 * @property {string} detected_at
 * @property {string} previous_at
 * @property {boolean} has_diff
 */

/** @typedef {{url: string, title: string, snippet: string[]}} Hit */
/** @typedef {Part<Hit> & {matches: number, indexed: number, is_current: boolean}} Hits */
/** @typedef {{host: string, home_only: boolean, note: string, since: string}} Exclusion */

/**
 * Part of `amble verify --json`.
 * @typedef {object} Verdict
 * @property {boolean} kept
 * @property {number} requests
 * @property {number} sites
 * @property {number | null} shortest_gap_seconds
 * @property {number} most_at_once
 * @property {{detail: string, request: {url: string, started_at: string}}[]} breaches
 */
