// Figures and states in plain words.

/** @type {Record<Kind, {name: string, tone: string, aim: string, about: string}>} */
const kinds = {
    audit: {
        name: "Audit", tone: "tone-note", aim: "Find what to fix",
        about: "Check a site for broken links, missing titles and much more.",
    },
    watch: {
        name: "Watch", tone: "tone-good", aim: "See what changes",
        about: "Learn which pages are new, gone or reworded since the last visit.",
    },
    crawl: {
        name: "Crawl", tone: "tone-info", aim: "Keep a copy",
        about: "Follow a site's links, and archive its pages to read and search.",
    },
};

/**
 * An address that begins the text keeps its case.
 * @param {string} text
 */
function sentence(text) {
    const start = /^\S*[./]\S/.test(text) ? text : capitalised(text);
    return /[.?]$/.test(text) ? start : `${start}.`;
}

/** @param {string} time */
function formatAgo(time) {
    const minutes = Math.floor((Date.now() - Date.parse(time)) / 60000);
    if (minutes >= 24 * 60) {
        return formatTime(time);
    }
    if (minutes >= 60) {
        return `${counted(Math.floor(minutes / 60), "hour")} ago`;
    }
    return minutes < 1 ? "just now" : `${counted(minutes, "minute")} ago`;
}

/** @param {Status} status */
function hasEnded(status) {
    return status.state === "stopped" || status.state === "done";
}

/** @param {Status} status */
function isBetweenVisits({ state, reason }) {
    return state === "waiting" && reason === "the next visit is not yet due";
}

/** @param {Status} status */
function failedPages(status) {
    return status.failed_pages ?? status.failed;
}

/** @param {JobSummary} job */
function titleOf(job) {
    if (job.title) {
        return job.title;
    }
    return job.starts > 1 ? `${job.site} and ${formatCount(job.starts - 1)} more` : job.site;
}

/**
 * What the job is doing, or how it ended.
 * @param {JobSummary} job
 */
function describeState({ status, failure }) {
    // The reader is the operator, and knows.
    const reason = status.reason === "the operator asked for it" ? "" : status.reason;
    const why = reason && `: ${reason}`;
    const ended = Date.parse(status.updated_at) > 0 ? ` ${formatAgo(status.updated_at)}` : "";
    const left = status.seconds_left;
    switch (failure ? "failed" : status.state) {
    case "running":
        return left ? `About ${formatDuration(Math.ceil(left))} for the pages found so far`
            : capitalised(reason || "under way");
    case "paused":
        return `Nothing is sent until you resume it${why}`;
    case "waiting":
        if (isBetweenVisits(status)) {
            return `Next visit ${formatTime(status.waiting_until || "")}`;
        }
        return capitalised(reason || "waiting")
            + (status.waiting_until ? `; it goes on ${formatTime(status.waiting_until)}` : "");
    case "failed":
        return `Ended${ended}`;
    case "done":
        return status.queued > 0 ? `Ended${ended} with pages left to read` : `Finished${ended}`;
    default:
        return `Stopped${ended}${why}`;
    }
}
