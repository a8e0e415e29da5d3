amble_module(USES base base/markup formats/diff formats/url)
amble_embed(${module}
    mail.html
    shared/controls.css
    shared/diff_table.css
    shared/diff_table.js
    shared/elements.js
    shared/keys.js
    shared/theme.js
    changes/body.html
    changes/page.css
    changes/diff.js
    changes/filter.js
    changes/main.js
    changes/overview.js
    changes/timeline.js)
