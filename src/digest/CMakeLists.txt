amble_module(digest USES base diff markup url)
amble_embed(amble_digest
    mail.html
    changes/body.html
    changes/page.css
    changes/diff.js
    changes/elements.js
    changes/filter.js
    changes/main.js
    changes/overview.js
    changes/timeline.js)
