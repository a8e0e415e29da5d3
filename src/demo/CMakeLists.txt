amble_module(demo USES base launch render serve store PACKAGES nlohmann_json)
amble_embed(amble_demo demo/files.txt demo/layout.html demo/pages.txt)
