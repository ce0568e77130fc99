"""Promises 1 and 3 on generated vaults: nothing crosses the boundary, and the same commit gives the same bytes."""

import gzip
import json
import os
import random
import shutil

import pytest

from tests.site_builder.drawings.files import canvas, card, drawing, element
from tests.site_links import dead_links
from tests.workspaces import commit, files_in, git, make_workspace, pressmark

pytestmark = pytest.mark.slow

SECRET = "zzhush"
SEEDS = range(3)
WORDS = ["loaf", "crumb", "**proof**", "==crust==", "面包", "使用Docker部署", "`code`", "$x^2$", "#baking"]
FOLDERS = ["", "guide/", "指南/", "guide/deep er/"]
CONTAINERS = [
    "{}",
    "## {}",
    "- {}\n  - nested",
    "> [!tip]- {}\n> inside",
    "> quoted\n> {}",
    "| a | b |\n|---|---|\n| {} | cell |",
    "1. [ ] {}",
    "claim^[{}]",
    "<div>\n\n{}\n\n</div>",
    "```ad-note\ntitle: {0}\n{0}\n```",
]
COMMENTS = ["%%{}%%", "<!-- {} -->", "%% [[{}]] %%"]
BLOCK_COMMENTS = ["%%\n{}\n\n```\n{}\n```\n%%", "<!--\n\n# {}\n\n{}\n-->", "> %%\n> {}\n>\n> {}\n> %%"]


def picture(text):
    return f"<svg xmlns='http://www.w3.org/2000/svg'><text>{text}</text></svg>"


class Generated:
    """Everything that is not public holds SECRET, in its name and in its content."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.public = [f"{self.random.choice(FOLDERS)}open {n}.md" for n in range(6)]
        self.internal = [f"{self.random.choice(FOLDERS)}{SECRET} {n}.md" for n in range(4)]
        self.files = {"img/open.svg": picture("open"), f"img/{SECRET}.svg": picture(SECRET)}
        self.files |= {path: self.public_note(path) for path in self.public}
        self.files |= {path: self.internal_note() for path in self.internal}
        vetoes = ["publish: false", "draft: yes", "visibility: team", "status: 草稿"]
        self.files[f"all/{SECRET}.md"] = f"---\n{self.random.choice(vetoes)}\n---\n{SECRET}"
        self.files |= self.figures()
        self.manifest = {"documents": [*self.public, "all/*.md", "figures/*.md", "figures/*.canvas"]}

    def words(self):
        return " ".join(self.random.choices(WORDS, k=3))

    def inline(self, path):
        pick = self.random.choice
        hidden, later = pick(self.internal), self.public[self.public.index(path) + 1 :]
        return pick(
            [
                pick(COMMENTS).format(SECRET),
                f"[[{hidden}\\|label]]",
                f"[label](<{hidden}#{SECRET}>)",
                f"![[{hidden}]]",
                f"![[{hidden}#{SECRET}]]",
                f"%%![[{SECRET}.svg]]%% ![[open.svg]]",
                f"[[{pick(self.public)}\\|label]]",
                f"![[{pick(later)}]]" if later else "last",
            ]
        )

    def public_note(self, path):
        pick = self.random.choice
        blocks = [pick(CONTAINERS).format(f"{self.words()} {self.inline(path)} {self.words()}") for _ in range(10)]
        blocks += [pick(BLOCK_COMMENTS).format(SECRET, SECRET), f"[^spare]: {SECRET}", f"[spare]: {SECRET}"]
        self.random.shuffle(blocks)
        properties = f'owner: {SECRET}\n# {SECRET}\ntags: [shared]\nrelated: ["{pick(self.internal)}"]'
        return f"---\n{properties}\n---\n" + "\n\n".join(blocks) + "\n"

    def figures(self):
        """A public canvas, board and drawings, which name internal files in every way they can, and internal ones."""
        pick, first = self.random.choice, self.public[0]
        files = [*self.internal, f"{SECRET}.canvas", f"{SECRET}.excalidraw.md", first, "figures/Pump.excalidraw.md"]
        cards = [card(f"t{n}", y=200 * n, text=f"{self.words()} {self.inline(first)}") for n in range(6)]
        cards += [card(f"f{n}", "file", x=300, y=200 * n, file=path) for n, path in enumerate(files)]
        cards += [card("g", "group", label=f"group {pick(COMMENTS).format(SECRET)}")]
        edges = [{"fromNode": "t0", "toNode": each["id"], "label": f"[[{SECRET} 0|to]]"} for each in cards]
        texts = [f"[[{pick(self.internal)}|label]]", f"![[{pick(self.internal)}]]", f"a %%{SECRET}%%", f"[[{first}]]"]
        shown = [element(f"text000{n}", "text", y=60 * n, rawText=text, text=SECRET) for n, text in enumerate(texts)]
        erased = [element("erased01", "text", text=SECRET, isDeleted=True)]
        erased += [element("erased02", "image", fileId="file0001", isDeleted=True)]
        sections = f"{SECRET} ^erased01\n\n## Embedded Files\nfile0001: [[{SECRET}.svg]]\n"
        payload = picture("open").replace("<text>", f"<!-- payload-start -->{SECRET}<!-- payload-end --><text>")
        return {
            "figures/Plan.canvas": canvas(*cards, edges=edges),
            "figures/Pump.excalidraw.md": drawing(*shown, *erased, sections=sections),
            "figures/Pump.excalidraw.svg": picture(SECRET),
            "figures/Plain.excalidraw.md": drawing(element("r", "rectangle"), *erased, sections=sections),
            "figures/Plain.excalidraw.svg": payload,
            "figures/Board.md": f"---\nkanban-plugin: basic\n---\n## Do\n- ![[Plan.canvas]]\n\n***\n## Old\n- {SECRET}",
            f"{SECRET}.canvas": canvas(card("1", text=f"{SECRET} [[{first}]]")),
            f"{SECRET}.excalidraw.md": drawing(element("t", "text", text=f"{SECRET} [[{first}]]")),
        }

    def internal_note(self):
        properties = f"title: {SECRET}\ntags: [shared, {SECRET}]\naliases: [old/{SECRET}]\npermalink: {SECRET}"
        links = " ".join(f"[[{path}]]" for path in self.random.sample(self.public, 2))
        return f"---\n{properties}\n---\n# {SECRET}\n{self.words()} {SECRET} {links} ![[{SECRET}.svg]] #{SECRET}\n"

    def write(self, root):
        return make_workspace(
            root, self.files, public=self.manifest, internal={"documents": ["**/*.md", "**/*.canvas"]}
        )


def build(root, *arguments, **options):
    done = pressmark(root, "build", "--json", *arguments, **options)
    assert done.returncode == 0, done.stderr
    result = json.loads(done.stdout)
    return result["public"], result["internal"], files_in(root / "site")


def holding(site, word):
    unpacked = {name: gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data for name, data in site.items()}
    return [name for name, data in unpacked.items() if word in name.lower() or word.encode() in data.lower()]


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_crosses_the_boundary(tmp_path, seed):
    vault = Generated(seed)
    vault.files |= {"zzgone.md": "zzgone #zzgone ![[zzgone.svg]] [[open 0]]", "zzgone.svg": picture("zzgone")}
    vault.files[vault.public[0]] += "\n![[zzgone]] [[zzgone|label]]\n"
    vault.manifest["documents"].append("zzgone.md")
    root = vault.write(tmp_path)
    *_, site = build(root)
    assert holding(site, SECRET) == []
    assert any(name.startswith("assets/search/shards/") for name in holding(site, "zzgone")), (
        "the scan reads compressed files"
    )

    vault.manifest["documents"].remove("zzgone.md")
    commit(root, {"manifests/public-documents.json": {"version": 1, **vault.manifest}})
    public, internal, site = build(root)
    assert holding(site, SECRET) == holding(site, "zzgone") == []
    assert dead_links(root / "site") == []
    # A preview is the page that a link leads to, so the scan above has read every one.
    assert {"assets/previews.js", "figures/plan.canvas/index.html", "raw/figures/Plain.excalidraw.svg"} <= site.keys()
    graph = json.loads(site["assets/graph.json"])["pages"]
    pages = {f"../{document['url']}" for document in json.loads(site["snapshot.json"])["documents"]}
    assert {url for _, url, _ in graph} == pages
    assert any(links for *_, links in graph)

    edits = {f"content/{path}": vault.internal_note() + "more" for path in [*vault.internal, "zzgone.md"]}
    edits[f"content/{SECRET}.canvas"] = canvas(card("1", text=f"[[{vault.public[1]}]]"))
    edits[f"content/{SECRET}.excalidraw.md"] = drawing(element("t", "text", text=f"[[{vault.public[1]}]]"))
    commit(root, edits | {f"content/all/{SECRET}.md": vault.files[f"all/{SECRET}.md"] + " more"})
    public_after, internal_after, site_after = build(root)
    assert (public_after, site_after) == (public, site)
    assert internal_after != internal


@pytest.mark.parametrize("seed", SEEDS)
def test_the_same_commit_gives_the_same_bytes_warm_or_cold_and_anywhere(tmp_path, seed):
    vault = Generated(seed)
    root = vault.write(tmp_path / "here")
    build(root)
    edited, deleted, renamed = vault.random.sample(vault.public, 3)
    listed = [path for path in vault.public if path not in (deleted, renamed)]
    commit(
        root,
        {
            f"content/{edited}": vault.public_note(edited),
            f"content/{deleted}": None,
            f"content/{renamed}": None,
            "content/all/moved.md": vault.files[renamed],
            "manifests/public-documents.json": {"version": 1, "documents": [*listed, *vault.manifest["documents"][6:]]},
        },
    )
    warm = build(root)
    assert warm[0]["working_draft"] is False
    assert git(root, "status", "--porcelain") == ""

    elsewhere = tmp_path / "别处"
    git(tmp_path, "clone", "-q", "-c", "core.autocrlf=true", str(root), str(elsewhere))
    abroad = {"TZ": "Asia/Shanghai", "LC_ALL": "C", "PYTHONHASHSEED": str(seed + 1)}
    assert build(elsewhere, env=os.environ | abroad) == warm

    commit(root, {"tool.py": "print()"})
    shutil.rmtree(root / "content")
    assert build(root, "--rev", "HEAD") == warm
