amble_module(USES base base/markup formats/diff formats/url engine/store)
amble_embed(${module} mail.html changes/body.html)
amble_embed_joined(${module} changes.css shared/controls.css shared/diff_table.css changes/page.css)
amble_embed_joined(${module} changes.js
    shared/elements.js
    shared/figures.js
    shared/diff_table.js
    shared/keys.js
    shared/theme.js
    changes/diff.js
    changes/filter.js
    changes/timeline.js
    changes/overview.js
    changes/main.js)
