"""amble's lab figures beside Lighthouse's, on ten pages with planted faults."""

import json
import random
import re
import shutil
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

from harness import AMBLE, Server, measure, print_table, serve

LIGHTHOUSE = Path(__file__).resolve().parent / "lighthouse/node_modules/lighthouse/cli/index.js"
LEAST_SAME_ELEMENTS = 9
MOST_CLS_DIFFERENCE = 0.05
# Bytes that keep a file late for three seconds, so that even a busy machine paints before it.
BALLAST = 600_000

WORDS = "The harbour bakery lights its stone oven at five, and sells the first loaves at seven. "
TEXT = f'<h1 id="heading">Bread</h1><p id="lead">{WORDS * 5}</p><p id="more">{WORDS * 3}</p>'
# Every element that could be the largest has an id, by which the two tools are compared.
PAGES = {
    "heavy-hero": f'<img id="hero" src="large.png" width="900" height="600" alt="Loaf">{TEXT}',
    "lazy-hero": '<img id="hero" src="small.png" width="420" height="400" loading="lazy"'
                 f' alt="Loaf">{TEXT}',
    "background-hero": f'<link rel="stylesheet" href="hero.css"><div id="hero"></div>{TEXT}',
    "unsized-image": f'<img id="photo" src="photo.png" alt="Loaf">{TEXT}',
    "late-banner": f"""{TEXT}<script>setTimeout(() => document.body.insertAdjacentHTML(
        'afterbegin', '<div id="banner" style="height: 250px">Offer</div>'), 800)</script>""",
    "fetched-advert": f"""<div id="slot"></div>{TEXT}<script>fetch('advert.json')
        .then((reply) => reply.json()).then(() => {{
        slot.style.height = '120px';
        setTimeout(() => slot.style.height = '300px', 400);
        }})</script>""",
    "late-style": f"""{TEXT}<link rel="stylesheet" href="late.css" media="print"
        onload="this.media = 'all'">""",
    "blocking-files": '<link rel="stylesheet" href="bulky.css"><script src="bulky.js"></script>'
                      + TEXT,
    "built-by-script": '<p id="wait">Loading</p><script src="app.js" defer></script>',
    "long-task": f'{TEXT}<script src="busy.js" async></script>',
}
FILES = {
    "hero.css": "#hero { height: 400px; background: url(small.png) center / cover }",
    "late.css": f"/* {'x' * BALLAST} */ h1 {{ margin: 120px 0 }}",
    "bulky.css": "".join(f".c{n} {{ margin: {n}px }}\n" for n in range(8000)),
    "bulky.js": "".join(f"function f{n}() {{ return {n}; }}\n" for n in range(8000)),
    "news.json": json.dumps({"html": TEXT}),
    "advert.json": json.dumps({"picture": "x" * BALLAST}),
    "app.js": """fetch('news.json').then((reply) => reply.json())
        .then((news) => document.body.innerHTML = news.html)""",
    "busy.js": "for (let i = 0, x = 0; i < 6e7; ++i) x = (x * 31 + i) % 1009;",
}


@dataclass(frozen=True)
class Figures:
    """Times are in milliseconds."""

    element: str
    cls: float
    lcp: float
    tbt: float


def noise(width: int, height: int, metadata: int = 0) -> bytes:
    """A PNG that does not compress. A browser takes a very small file for a placeholder."""
    def chunk(kind: bytes, data: bytes) -> bytes:
        checksum = zlib.crc32(kind + data)
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", checksum)

    source = random.Random(1)
    rows = b"".join(b"\0" + source.randbytes(width) for _ in range(height))
    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"juNk", bytes(metadata))
            + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


def write_site(root: Path) -> Path:
    root.mkdir()
    start = ('<!doctype html><html lang="en"><meta charset="utf-8"><title>Bakery</title>'
             '<meta name="viewport" content="width=device-width">'
             "<style>img { display: block; max-width: 100%; height: auto }</style>")
    for name, body in PAGES.items():
        (root / f"{name}.html").write_text(start + body)
    for name, text in FILES.items():
        (root / name).write_text(text)
    (root / "large.png").write_bytes(noise(900, 600))
    (root / "small.png").write_bytes(noise(420, 400))
    (root / "photo.png").write_bytes(noise(420, 400, BALLAST))
    return root


def id_in(text: str) -> str:
    found = re.search(r"#([a-z]+)", text)
    return found[1] if found else "none"


def by_amble(server: Server, work: Path) -> dict[str, Figures]:
    """With the threshold so low, every page has a finding that names its largest element."""
    urls = work / "urls.txt"
    urls.write_text("".join(f"/{name}.html\n" for name in PAGES))
    out = work / "out"
    measure([AMBLE, "audit", server.url, "--urls", urls, "--threshold", "lcp-max=1ms"], out)
    pages, findings = ([json.loads(line) for line in
                        measure([AMBLE, "export", table], out).stdout.splitlines()]
                       for table in ("pages", "findings"))
    elements = {row["url"]: id_in(row["detail"]) for row in findings if row["check"] == "lcp-slow"}
    return {Path(row["url"]).stem: Figures(elements[row["url"]], row["cls"], row["lcp_ms"],
                                           row["tbt_ms"])
            for row in pages if row["url"] in elements}


def by_lighthouse(url: str, work: Path) -> Figures:
    """It really slows the network and the CPU. By default it would load at the speed of loopback,
    where a late file may come before the first paint and shift nothing."""
    audits = json.loads(measure(
        ["env", f"CHROME_PATH={shutil.which('chromium')}", "node", LIGHTHOUSE, url, "--quiet",
         "--output=json", "--only-categories=performance", "--throttling-method=devtools",
         "--disable-full-page-screenshot", "--no-enable-error-reporting",
         "--chrome-flags=--headless --no-sandbox"], work / "lighthouse").stdout)["audits"]
    tables = audits["largest-contentful-paint-element"]["details"]["items"]
    selector = tables[0]["items"][0]["node"]["selector"]
    return Figures(id_in(selector.split(">")[-1]), *(audits[name]["numericValue"] for name in (
        "cumulative-layout-shift", "largest-contentful-paint", "total-blocking-time")))


def main(work: Path) -> None:
    with serve(write_site(work / "site")) as server:
        ours = by_amble(server, work)
        pairs = {name: (ours[name], by_lighthouse(f"{server.url}{name}.html", work))
                 for name in PAGES}
    print("Each cell has amble's figure, then Lighthouse's.\n")
    print_table(["page", "largest element", "CLS", "LCP, s", "TBT, ms"],
                [[name, f"{a.element}, {b.element}", f"{a.cls:.3f}, {b.cls:.3f}",
                  f"{a.lcp / 1000:.1f}, {b.lcp / 1000:.1f}", f"{a.tbt:.0f}, {b.tbt:.0f}"]
                 for name, (a, b) in pairs.items()])
    same = sum(a.element == b.element != "none" for a, b in pairs.values())
    difference = max(abs(a.cls - b.cls) for a, b in pairs.values())
    print(f"\nThe same element on {same} of {len(pairs)}. CLS differs by {difference:.3f} at most.")
    if same < LEAST_SAME_ELEMENTS or difference > MOST_CLS_DIFFERENCE:
        raise SystemExit("amble and Lighthouse are too far apart")
