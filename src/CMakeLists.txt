amble_add_subfolders()
