"""The docs' snippets run, and the names, options and pages that they mention exist."""

import ast
import re
import runpy
import shlex
import shutil
from pathlib import Path
from pkgutil import resolve_name

import pytest
import typer
from typer.testing import CliRunner

import panoplan
from panoplan.cli.main import app
from panoplan.synthetic.generate import SynthSettings
from panoplan.synthetic.writing import write_rooms
from tests.datasets import trees

ROOT = Path(__file__).resolve().parents[2]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
COMMANDS = typer.main.get_command(app).commands
QUICK_COMMANDS = ("home", "predict", "export")
NEEDS_MORE = ("--ray", "runs/", "ray.init")
"""A cluster or a trained model. Such snippets are only parsed, and their imports run."""
FIRST_RELEASE = """
    panoplan:predict panoplan:predict_batch panoplan:Predictor.analyse panoplan:Layout.rescaled
    panoplan:PanoplanError panoplan:PhotoError panoplan:LayoutError panoplan:LengthError
    panoplan:ExportError panoplan:FitError panoplan:ModelError panoplan:SettingsError
    panoplan:DatasetError panoplan.datasets.pixels:level_pixels
    panoplan.datasets.reading:open_dataset panoplan.evaluation.job:Job
    panoplan.geometry.frame:plan_points panoplan.geometry.polygon:as_clockwise
    panoplan.inference.batch:Batch panoplan.inference.batch:BatchOptions
    panoplan.inference.batch_options:BatchOptions panoplan.synthetic.generate:render_room
    panoplan.synthetic.generate:SynthSettings panoplan.synthetic.writing:write_rooms
    panoplan.training.loop:train panoplan.training.recipe:Recipe
    panoplan.training.papers.resnet:WrapConv panoplan.walls.boundaries:room_from_plan
""".split()  # noqa: SIM905


def text_of(page):
    return PAGES[page].read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text_of(page))


def commands(page):
    """The arguments of each `panoplan` command in the page's shell blocks."""
    for line in "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines():
        for piece in line.split("&&"):
            words = shlex.split(piece, comments=True)
            starts = [index for index, word in enumerate(words) if Path(word).name == "panoplan"]
            if starts:
                yield words[starts[0] + 1 : words.index(">") if ">" in words else None]


@pytest.fixture(scope="module")
def examples(tmp_path_factory, small_home):
    """The files that the snippets speak of."""
    folder = tmp_path_factory.mktemp("examples")
    write_rooms(folder / "rooms", 2, 0, SynthSettings(width=512))
    trees.zind_tree(folder / "zind")
    shutil.copytree(ROOT / "examples", folder / "examples", ignore=shutil.ignore_patterns(".*"))
    (folder / "photos").mkdir()
    for name in ("room.jpg", "kitchen.jpg", "photos/kitchen.jpg"):
        shutil.copy(ROOT / "examples/home/Kitchen.jpg", folder / name)
    panoplan.predict(folder / "kitchen.jpg", model="fast").save(folder / "saved/kitchen.json")
    small_home.save(folder / "saved/home.json")
    return folder


@pytest.fixture
def scratch(examples, tmp_path, monkeypatch):
    """Gives a function that makes a fresh copy of the examples the current folder."""

    def enter(name, text):
        folder = Path(shutil.copytree(examples, tmp_path / name))
        for saved in ("kitchen.json", "home.json"):
            if f"out/{saved}" in text or re.search(r"export out\b", text):
                (folder / "out").mkdir(exist_ok=True)
                shutil.copy(folder / "saved" / saved, folder / "out")
        if "write_rooms" in text:
            shutil.rmtree(folder / "rooms")
        monkeypatch.chdir(folder)

    return enter


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_python_snippets_run(page, scratch):
    scratch("python", "".join(blocks(page, "python")))
    names = {
        "panoplan": panoplan,
        "layout": panoplan.Layout.load("saved/kitchen.json"),
        "home": panoplan.Home.load("saved/home.json"),
        "photo_bytes": Path("room.jpg").read_bytes(),
    }
    for block in blocks(page, "python"):
        tree = ast.parse(block)
        if any(word in block for word in NEEDS_MORE):
            # Importing Ray here would fix its settings for the tests that start a cluster.
            assert all(map(is_defined, imported_names(tree)))
        else:
            exec(compile(tree, page, "exec"), names)


def imported_names(tree):
    imports = (node for node in tree.body if isinstance(node, ast.ImportFrom))
    return [(node.module, alias.name) for node in imports for alias in node.names]


def is_defined(name):
    module = ROOT / "src" / name[0].replace(".", "/")
    source = module / "__init__.py" if module.is_dir() else module.with_suffix(".py")
    tree = ast.parse(source.read_text(encoding="utf-8"))
    return name[1] in {getattr(node, "name", None) for node in tree.body}


@pytest.mark.parametrize("page", [page for page in PAGES if list(commands(page))])
def test_commands_parse_and_the_quick_ones_run(page, scratch):
    lines = [" ".join(words) for words in commands(page)]
    # A page that joins no home of its own starts from saved files.
    makes = any(line.startswith("home") for line in lines)
    scratch("shell", "" if makes else "\n".join(lines))
    for name, *arguments in commands(page):
        COMMANDS[name].make_context(name, list(arguments))
        line = " ".join([name, *arguments])
        if name in QUICK_COMMANDS and not any(word in line for word in NEEDS_MORE):
            result = CliRunner().invoke(app, [name, *arguments])
            assert result.exit_code == 0, f"{line}: {result.exception or result.output}"


def test_the_smallest_layout_file_opens():
    (smallest,) = blocks("layout-file.md", "json")
    assert panoplan.Layout.load(smallest.encode()).area == 17


@pytest.mark.parametrize("page", PAGES)
def test_names_options_and_links_exist(page):
    prose = re.sub(r"(?ms)^```.*?^```", "", text_of(page))
    for name in re.findall(r"`(panoplan\.(?!png|svg|toml|jpg)[\w.]*\w)", prose):
        assert resolve_name(name) is not None
    options = {
        flag
        for command in COMMANDS.values()
        for option in command.params
        for flag in (*option.opts, *option.secondary_opts)
    }
    assert set(re.findall(r"`(--[a-z][a-z-]*)", prose)) <= {*options, "--help", "--write"}
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
            anchors = [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
            assert anchor in anchors, f"{target}#{anchor}"


def test_the_first_releases_names_still_load():
    assert all(callable(resolve_name(name)) for name in FIRST_RELEASE)


def test_the_index_of_error_codes_is_current():
    script = runpy.run_path(str(ROOT / "scripts/error_index.py"))
    assert script["index"]() == text_of("errors.md"), "run: python scripts/error_index.py"
