amble_module(USES base base/process formats/html PACKAGES expat libarchive)
