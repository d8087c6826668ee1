"""The manual's links lead somewhere, and what it names exists."""

import re
import subprocess

import pytest

from harness import BINARY, ROOT

README = ROOT / "README.md"
DOCS = sorted((ROOT / "docs").rglob("*.md"))
MANUAL = [README, ROOT / "helm/jvmpulse/README.md", *DOCS]
CHANGELOG = ROOT / "CHANGELOG.md"
SOURCE_FOLDERS = ("base cmake collectors demo deploy engines examples exporter findings helm library model "
                  "predictors scripts sources tests").split()


def found_in(pages, pattern):
    found = {(page, match) for page in pages for match in re.findall(pattern, page.read_text())}
    assert found
    return found


def output_of(*arguments):
    return subprocess.check_output([BINARY, *arguments], text=True)


def anchors_of(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def is_broken(target, anchor):
    return not target.exists() or (anchor and anchor not in anchors_of(target))


def test_every_link_leads_to_a_file_and_a_heading():
    links = found_in([*MANUAL, CHANGELOG], r"\]\((?!\w+://)([^)#\s]*)#?([^)\s]*)\)")
    assert [(page, path, anchor) for page, (path, anchor) in links
            if is_broken(page.parent / path if path else page, anchor)] == []


def test_every_page_that_the_code_names_exists():
    suffixes = {".cpp", ".h", ".py", ".cmake", ".yml", ".yaml", ".json", ".tpl", ".txt"}
    files = [file for folder in SOURCE_FOLDERS if folder != "tests"
             for file in (ROOT / folder).rglob("*") if file.suffix in suffixes]
    named = found_in(files, r"\b(docs/[\w/-]+\.md)#?([\w-]*)")
    assert [(file, path) for file, (path, anchor) in named if is_broken(ROOT / path, anchor)] == []


def test_every_source_path_in_the_manual_exists():
    paths = found_in([README, *DOCS], rf"`((?:{'|'.join(SOURCE_FOLDERS)})/[a-z0-9_./]*)`")
    assert [(page, path) for page, path in paths if not (ROOT / path).exists()] == []


def test_every_metric_in_the_manual_is_declared():
    declared = set(re.findall(r"^\| `(jvmpulse_\w+)` ", output_of("metrics"), re.MULTILINE))
    # The architecture page invents a metric for its example.
    pages = [page for page in MANUAL if page.name != "architecture.md"]
    named = found_in(pages, r"(?<!:)\b(jvmpulse_\w*[a-z])\b")
    assert [(page, name) for page, name in named
            if not {name, re.sub(r"_(bucket|sum|count)$", "", name)} & declared] == []


def test_the_table_of_findings_is_the_programs_own():
    table = output_of("findings")
    assert "| `deadlock` | critical |" in table
    assert table in (ROOT / "docs/findings.md").read_text(), "run: ./dev docs"


def test_every_dotted_flag_in_the_manual_is_accepted():
    """Flags without a dot cannot be told from those of docker, helm and cmake."""
    helps = "".join(output_of(*command, "--help") for command in ([], ["check"], ["top"], ["replay"]))
    accepted = set(re.findall(r"--[\w.-]+", helps))
    flags = found_in(MANUAL, r"--(?!collector|no-collector)[a-z]+\.[a-z.-]*[a-z]")
    assert [(page, flag) for page, flag in flags if flag not in accepted] == []


@pytest.mark.parametrize("page", [*DOCS, CHANGELOG], ids=lambda page: page.name)
def test_the_readme_lists_the_page(page):
    assert f"({page.relative_to(ROOT)}" in README.read_text()
