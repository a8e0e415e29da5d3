// How a watch tells of what it finds, and whether it outlasts a restart.

/** @type {Record<string, string>} */
const channelNames = { mail: "mail", webhook: "webhook", exec: "a command" };

/**
 * @param {Job} job
 * @param {Channels} channels
 */
function messagesCard({ name, status }, { kinds: used, unsent }) {
    const names = Object.keys(used).map(kind => channelNames[kind]);
    const words = names.length > 0
        ? `The last visit had these ways to tell you: ${names.join(", ")}.`
        : "The last visit had no mail address or webhook to tell.";
    return chore("Messages",
        words + (unsent > 0 ? ` ${counted(unsent, "message")} could not be sent yet.` : ""),
        (hasEnded(status) || isBetweenVisits(status)) && having(
            link("button", routeTo("new", { again: name, edit: "mail-to" }), "Set up and test"),
            { id: "channels" }));
}

/** @param {Channels} channels */
function feedCard({ feed, feed_link: href }) {
    return feed && chore("Feed", `A feed reader on this computer can follow ${feed}`,
        having(link("button", href, icon("open"), "Open the feed"),
            { id: "feed", target: "_blank", rel: "noopener" }));
}

/**
 * @param {Job} job
 * @param {Channels} channels
 */
function restartCard({ name, status }, { has_unit: hasUnit }) {
    const words = hasUnit ? "systemd starts it again when you log in. For it to start before "
        + "that, run “loginctl enable-linger” once. Stopping it here switches this off."
        : "This watch ends when the computer is shut down.";
    return (hasUnit || isBetweenVisits(status)) && chore("After a restart", words,
        having(action("", [hasUnit ? "Do not come back" : "Come back after a restart"],
            () => ask("unit", { job: name, on: !hasUnit })), { id: "unit" }));
}

/**
 * @param {Job} job
 * @param {Channels} channels
 */
function alertCards(job, channels) {
    return element("div", "stack tight",
        job.visit !== null && messagesCard(job, channels), feedCard(channels),
        restartCard(job, channels));
}
