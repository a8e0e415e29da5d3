"""Prints a feed as JSON, as feedparser reads it. Fails if the feed is not well formed."""

import json
import sys
from pathlib import Path

import feedparser  # type: ignore


def main() -> None:
    parsed = feedparser.parse(Path(sys.argv[1]).read_bytes(), sanitize_html=False)
    if parsed.bozo:
        raise parsed.bozo_exception
    entries = [
        {"id": entry.id, "title": entry.title, "link": entry.link,
         "content": entry.content[0].value}
        for entry in parsed.entries
    ]
    json.dump({"version": parsed.version, "id": parsed.feed.id, "updated": parsed.feed.updated,
               "entries": entries}, sys.stdout)


if __name__ == "__main__":
    main()
