#!/usr/bin/env python3
"""This fails where a page, or a comment that names a page, points to no file or heading."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent


def prose_of(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors_of(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)$", prose_of(page), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> list[str]:
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(f"{page.relative_to(ROOT)}: {path}#{anchor}")
    return broken


def main() -> int:
    pages = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md"), ROOT / "examples/README.md"]
    broken = [link for page in pages for link in broken_links(page)]
    search = ["grep", "-rIoE", "--exclude-dir=build*", "--exclude-dir=.*", r"docs/[a-z/-]+\.md"]
    mentions = subprocess.run(search, cwd=ROOT, check=True, capture_output=True, text=True).stdout
    broken += [each for each in mentions.split() if not (ROOT / each.split(":")[1]).exists()]
    print("\n".join(broken))
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main())
