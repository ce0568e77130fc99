"""The editor's grammar, run in a browser."""

import json
import subprocess
from pathlib import Path
from typing import NamedTuple

PROJECT = Path(__file__).parents[4]
ESBUILD = PROJECT / "node_modules/.bin/esbuild"


class Node(NamedTuple):
    name: str
    start: int
    end: int
    children: list["Node"]

    @classmethod
    def of(cls, plain):
        return cls(*plain[:3], [cls.of(child) for child in plain[3]])

    def walk(self):
        yield self
        for child in self.children:
            yield from child.walk()


class Grammar:
    def __init__(self, page):
        command = [ESBUILD, "--bundle", "--log-level=warning", Path(__file__).with_suffix(".js")]
        page.add_script_tag(content=subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.decode())
        self._page = page

    def call(self, function, *calls):
        """Its result for each list of arguments. They travel as JSON, which is far faster than Playwright's form."""
        script = "([name, calls]) => JSON.stringify(JSON.parse(calls).map((each) => grammar[name](...each)))"
        return json.loads(self._page.evaluate(script, [function, json.dumps(calls)]))

    def trees(self, texts, **reading):
        return [Node.of(tree) for tree in self.call("read", *([text, reading] for text in texts))]
