import re
import subprocess
import sys
import tomllib

import httpx
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.sites import ROOT


def python(*arguments):
    done = subprocess.run([sys.executable, "-m", *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.once
def test_the_wheel_serves_the_demos_and_static_files_outside_the_checkout(site, tmp_path):
    python("build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    [wheel] = tmp_path.glob("*.whl")
    installed = tmp_path / "installed"
    python("pip", "install", "--no-deps", "--no-index", "--no-compile", "--target", installed, wheel)
    for folder in ("templates", "static"):
        assert files_in(installed / "tracker/assets" / folder) == files_in(ROOT / folder)

    (installed / "tracker/assets/static/proof.txt").write_text("only in the installed copy")
    site.env["PYTHONPATH"] = str(installed)
    site.command = [installed / "bin/wellworn"]
    server = site.serve("--demo")
    with httpx.Client(base_url=server.url, follow_redirects=True) as browser:
        assert browser.get("/static/proof.txt").text == "only in the installed copy"
        page = browser.get(re.search(r"/join/\S+", server.output)[0])
        assets = re.findall(r'"(/static/[^"#]+)', page.text)
        assert page.status_code == 200
        assert {browser.get(asset).status_code for asset in assets} == {200}

        browser.post(page.url, data={"name": "Gwen", "csrfmiddlewaretoken": token_in(page)})
        tables = {*re.findall(r'href="(/c/[^/]+/)"', browser.get("/").text)}
        assert len(tables) == 2
        assert all("(demo)" in browser.get(table).raise_for_status().text for table in tables)


def token_in(page):
    return re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.text)[1]


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("[!.]*") if path.is_file()}


def test_every_dependency_is_pinned_to_a_version_that_it_allows():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    for group, wanted in {"run": project["project"]["dependencies"], **project["dependency-groups"]}.items():
        pins = dict(re.findall(r"^(\S+)==(\S+)", (ROOT / f"requirements/{group}.txt").read_text(), re.MULTILINE))
        for requirement in map(Requirement, wanted):
            pin = pins.get(canonicalize_name(requirement.name))
            assert pin, f"{requirement.name} has no pin: run `make pins`"
            assert pin in requirement.specifier


@pytest.mark.parametrize(
    ("system", "machine", "has_wheel"),
    [
        *[("linux", "x86_64", True), ("linux", "aarch64", True), ("darwin", "arm64", True), ("win32", "AMD64", True)],
        *[("linux", "armv7l", False), ("linux", "i686", False), ("win32", "x86", False), ("win32", "ARM64", False)],
    ],
)
def test_psycopgs_binary_is_asked_for_only_where_it_has_a_wheel(system, machine, has_wheel):
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    pins = (ROOT / "requirements/run.txt").read_text().splitlines()
    markers = [Requirement(line).marker for line in [*wanted, *pins] if re.match(r"psycopg.binary", line)]
    platform = {"sys_platform": system, "platform_machine": machine}
    assert [marker.evaluate(platform) for marker in markers] == [has_wheel, has_wheel]
