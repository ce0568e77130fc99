import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tomllib
import venv
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from hatch_build import EDITOR_BUNDLES, EDITOR_SOURCES, SITE_BUNDLES, STAMP
from tests.workspaces import files_in, make_workspace

PROJECT = Path(__file__).parent.parent
METADATA = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))
PLATFORMS = [("linux", "x86_64"), ("darwin", "arm64"), ("darwin", "x86_64"), ("win32", "AMD64"), ("win32", "ARM64")]
MERMAID = f"{SITE_BUNDLES}/mermaid.min.js"
EDITOR = f"{EDITOR_BUNDLES}/editor.js"
SERVED_EDITOR = "from reader_service.web.static import StaticFiles; print(len(StaticFiles().contents['editor.js']))"
DIAGRAM = "# Plan\n\n```mermaid\nflowchart LR\n  Seed --> Tree\n```\n"

needs_bundles = pytest.mark.skipif(
    not (PROJECT / MERMAID).is_file() and not os.environ.get("CI"), reason="Pressmark was installed without Node.js."
)


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done


def package(source, target, folder):
    """Builds with Node.js out of reach, which also keeps npm off the network. Gives the file and the warnings."""
    environment = os.environ | {"PATH": ""}
    done = run(sys.executable, "-m", "hatchling", "build", "-t", target, "-d", folder, cwd=source, env=environment)
    return next(folder.iterdir()), done.stderr


def install(wheel, folder):
    """Into a new environment that borrows this one's libraries, but not its editable Pressmark. Gives the command."""
    venv.create(folder, symlinks=True)
    libraries = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    run(sys.executable, "-m", "pip", "--python", folder / "bin/python", "install", "--no-deps", "--no-index", wheel)
    (libraries / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "bin/pressmark"


def site_built_by(wheel, folder):
    workspace = make_workspace(folder / "workspace", {"Plan.md": DIAGRAM})
    run(install(wheel, folder / "environment"), "build", cwd=workspace)
    return files_in(workspace / "site")


@pytest.fixture
def source(tmp_path):
    """The project, unpacked from its sdist."""
    sdist, _ = package(PROJECT, "sdist", tmp_path / "sdist")
    with tarfile.open(sdist) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # Python 3.11.4 added it.
        archive.extractall(tmp_path / "source")
    return next((tmp_path / "source").iterdir())


@needs_bundles
@pytest.mark.slow
def test_a_wheel_from_the_sdist_builds_a_vault_outside_the_checkout(source, tmp_path):
    wheel, warnings = package(source, "wheel", tmp_path / "wheel")
    assert "diagrams" not in warnings
    with zipfile.ZipFile(wheel) as archive:
        assert {MERMAID, f"{SITE_BUNDLES}/mermaid.LICENSE.txt"} <= set(archive.namelist())

    site = site_built_by(wheel, tmp_path)
    assert b"Seed" in site["plan/index.html"]
    assert {"llms.txt", "raw/Plan.md", "assets/search/index.json"} <= site.keys()
    assert (PROJECT / MERMAID).read_bytes() in site.values()


@needs_bundles
@pytest.mark.slow
def test_a_wheel_serves_the_editor_where_there_is_no_node(source, tmp_path):
    wheel, _ = package(source, "wheel", tmp_path / "wheel")
    with zipfile.ZipFile(wheel) as archive:
        licences = archive.read(f"{EDITOR_BUNDLES}/editor.LICENSES.txt").decode()
    assert all(name in licences for name in ("@lezer/markdown", "@codemirror/view", "lucide"))

    python = install(wheel, tmp_path / "environment").with_name("python")
    served = run(python, "-c", SERVED_EDITOR, cwd=tmp_path, env={"PATH": ""})
    assert int(served.stdout) == (PROJECT / EDITOR).stat().st_size


@pytest.mark.slow
def test_without_node_the_install_warns_and_diagrams_show_their_source(source, tmp_path):
    shutil.rmtree(source / SITE_BUNDLES, ignore_errors=True)
    wheel, warnings = package(source, "wheel", tmp_path / "wheel")
    assert "diagrams will show their source" in warnings

    site = site_built_by(wheel, tmp_path)
    assert b"Seed --&gt; Tree" in site["plan/index.html"]
    assert not [name for name in site if name.endswith("mermaid.min.js")]


@needs_bundles
@pytest.mark.parametrize("name", ["package-lock.json", f"{EDITOR_SOURCES}/rich/view.js"])
@pytest.mark.slow
def test_a_changed_input_makes_the_bundles_stale(source, tmp_path, name):
    assert (source / STAMP).is_file()
    with (source / name).open("a") as file:
        file.write("\n")
    _, warnings = package(source, "wheel", tmp_path / "wheel")
    assert "Node.js and npm were not found" in warnings


def requirements(texts, platform):
    """By name, those that hold on the platform."""
    system, machine = platform
    environment = {"sys_platform": system, "platform_machine": machine}
    parsed = (Requirement(text) for text in texts if isinstance(text, str))
    return {canonicalize_name(r.name): r for r in parsed if not r.marker or r.marker.evaluate(environment)}


@pytest.mark.parametrize("platform", PLATFORMS)
@pytest.mark.parametrize(("pins", "group"), [("pins-run.txt", "build"), ("pins-test.txt", "dev")])
def test_the_pins_satisfy_the_ranges(pins, group, platform):
    ranges = [*METADATA["project"]["dependencies"], *METADATA["dependency-groups"][group]]
    ranges += METADATA["project"]["optional-dependencies"]["meaning"] if group == "dev" else []
    lines = (PROJECT / "scripts" / pins).read_text("utf-8").splitlines()
    pinned = requirements((line for line in lines if not line.startswith("#")), platform)
    for name, wanted in requirements(ranges, platform).items():
        version = name in pinned and str(pinned[name].specifier).removeprefix("==")
        assert version and version in wanted.specifier, f"{wanted} is not pinned: run scripts/pin"


def test_no_platform_needs_a_release_that_has_no_wheel_for_it():
    needs = {platform: requirements(METADATA["project"]["dependencies"], platform) for platform in PLATFORMS}
    assert [platform for platform in PLATFORMS if "psycopg" not in needs[platform]] == [("win32", "ARM64")]
    first_without = {"cryptography": "49.0.0", "argon2-cffi-bindings": "26.1.0"}
    assert not [name for name, version in first_without.items() if version in needs["darwin", "x86_64"][name].specifier]


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in (PROJECT / "package-lock.json").read_text("utf-8")
