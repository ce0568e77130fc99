"""Runs `tsc --checkJs`, without its findings in the files that biome.json lists as left out.

tsc's own `exclude` cannot do that: it still checks an excluded file that another imports.
"""

import json
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def main() -> int:
    listed = json.loads((ROOT / "biome.json").read_bytes())["files"]["includes"]
    left_out = tuple(f"{entry[1:]}(" for entry in listed if entry.startswith("!"))
    command = [str(ROOT / "node_modules/.bin/tsc"), "--pretty", "false"]
    done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True)
    # A finding starts with its file's name, and its further lines are indented.
    findings = re.findall(r"^\S.*\n(?: .*\n)*", done.stdout, re.MULTILINE)
    wanted = [finding for finding in findings if not finding.startswith(left_out)]
    sys.stdout.writelines(wanted)
    return int(bool(wanted)) if findings else done.returncode


if __name__ == "__main__":
    sys.exit(main())
