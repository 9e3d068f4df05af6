"""The examples in the docstrings and in the manual."""

import doctest
import importlib
import pkgutil
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import ringmill

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def program(*arguments):
    subprocess.run([Path(sys.executable).with_name("ringmill"), *arguments], check=True, capture_output=True)


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("big.iso").write_bytes(bytes(range(256)) * 99)


def test_docstrings():
    modules = [ringmill] + [
        importlib.import_module(f"ringmill.{each.name}") for each in pkgutil.iter_modules(ringmill.__path__)
    ]
    outcomes = [doctest.testmod(module) for module in modules]
    assert sum(each.attempted for each in outcomes) > 40
    assert sum(each.failed for each in outcomes) == 0


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")], ids=lambda page: page.name)
def test_python_in_the_manual(page):
    examples = doctest.DocTestParser().get_doctest("".join(blocks(page, "pycon")), {}, page.name, str(page), 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


def test_python_for_a_gpu_in_the_manual():
    if not pytest.importorskip("torch").cuda.is_available():
        pytest.skip("needs a GPU")
    (source,) = (block for page in PAGES for block in blocks(page, "python"))
    exec(source, {})


def test_metal_in_the_manual():
    (source,) = (block for page in PAGES for block in blocks(page, "metal"))
    Path("shaders.metal").write_text(source)
    program("kernel", "check", "shaders.metal")


def test_the_commands_of_the_readme():
    Path("shaders.metal").write_text(blocks(ROOT / "docs/kernels.md", "metal")[0])
    commands = re.findall(r"^    ringmill (.*)", PAGES[0].read_text(), re.MULTILINE)
    assert len(commands) > 8
    for command in commands:
        program(*shlex.split(command, comments=True))
