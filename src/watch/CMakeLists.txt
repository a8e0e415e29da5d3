amble_module(watch USES diff digest dom engine notify report schedule)
