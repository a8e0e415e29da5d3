amble_module(USES base base/process base/serve engine/render engine/store PACKAGES nlohmann_json)
amble_embed(${module} demo/files.txt demo/layout.html demo/pages.txt)
