"""What masking takes for secrets in text that should hold next to none, and how fast it reads.

python -m benchmarks.masking_alarms FOLDER_OR_FILE...
"""

import sys
import time
from difflib import SequenceMatcher
from pathlib import Path

from everwhen.importers.masking import mask

SUFFIXES = {"", ".py", ".md", ".rst", ".txt", ".json", ".yaml", ".yml", ".xml", ".toml", ".cfg", ".ini", ".sh", ".html"}


def main() -> None:
    roots = list(map(Path, sys.argv[1:]))
    files = [path for root in roots for path in (root, *root.rglob("*")) if path.is_file() and path.suffix in SUFFIXES]
    characters, seconds, found = 0, 0.0, 0
    for path in sorted(files):
        if "\0" in (text := path.read_text(errors="replace")):
            continue
        began = time.process_time()
        masked = mask(text)
        seconds += time.process_time() - began
        characters += len(text)
        found += masked.counts.total()
        if masked.counts:
            before, after = text.splitlines(), masked.text.splitlines()
            for tag, first, _, _, _ in SequenceMatcher(None, before, after).get_opcodes():
                if tag != "equal":
                    print(f"{path.name}:{first + 1}: {before[first].strip()[:160]}")
    print(
        f"{found:,} masked in {characters / 1e6:.1f} million characters, at {characters / 1e6 / seconds:.1f} a second"
    )


if __name__ == "__main__":
    main()
