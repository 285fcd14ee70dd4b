"""The manual's commands run, its links lead somewhere, and it names every option."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from imbalance_gui.cli import main
from imbalance_gui.cli.arguments import COMMANDS

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def text_of(page):
    return page.read_text(encoding="utf-8")


def commands_in(page):
    return re.findall(r"^imbalance-gui (.+)$", text_of(page), re.MULTILINE)


@pytest.mark.parametrize("page", [p for p in PAGES if commands_in(p)], ids=lambda page: page.name)
def test_every_command_on_a_page_works(page, tmp_path, monkeypatch, home):
    monkeypatch.chdir(tmp_path)
    cards = text_of(ROOT / "resources/examples/made-up-card-customers.csv")
    Path("cards.csv").write_text("\n".join(cards.splitlines()[:1000]))
    (home / "plugins").mkdir()
    shutil.copy(ROOT / "docs/example-plugin/midpoints.py", home / "plugins")
    for command in commands_in(page):
        assert main(shlex.split(command)) == 0, command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for name, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        if heading:
            titles = re.findall(r"^#+ (.+)$", text_of(target).lower(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_documented(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    options = set(re.findall(r"--[a-z-]+[a-z]", capsys.readouterr().out)) - {"--help"}
    assert options <= set(re.findall(r"--[a-z-]+", text_of(ROOT / "docs/command-line.md")))
