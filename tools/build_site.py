"""Build the course's website from the lessons' stored outputs and the docs. Any warning or broken link fails it."""

import argparse
import importlib.util
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MATHJAX = "mathjax@3.2.2"
MATHJAX_FILES = ["es5/tex-svg-full.js", "LICENSE"]  # This script holds its own fonts, so it asks for no other file.


def missing_tool() -> str | None:
    """Say what must be installed before the site can be built, if anything."""
    if not all(map(importlib.util.find_spec, ["myst_nb", "sphinx_book_theme"])):
        return 'The website needs the site extra: python -m pip install -e ".[site]"'
    if not shutil.which("npm"):
        return "The website needs npm, which comes with Node.js, to fetch MathJax."
    return None


def copy_from_npm(package: str, files: list[str], folder: Path) -> None:
    """Put some files of an npm package in `folder`. Nothing in the package is run, and npm's cache serves next time."""
    with tempfile.TemporaryDirectory() as downloads:
        command = [shutil.which("npm") or "npm", "pack", package, "--prefer-offline", "--loglevel=error"]
        subprocess.run(command, cwd=downloads, stdout=subprocess.DEVNULL, check=True)
        folder.mkdir(parents=True, exist_ok=True)
        with tarfile.open(next(Path(downloads).glob("*.tgz"))) as archive:
            for name in files:
                file = archive.extractfile(f"package/{name}")
                assert file is not None
                (folder / Path(name).name).write_bytes(file.read())


def build(output: Path) -> None:
    """Build the site from nothing, and only then put it in the place of `output`."""
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch, "site")
        copy_from_npm(MATHJAX, MATHJAX_FILES, site / "_static/mathjax")
        options = ["--quiet", "--fail-on-warning", "--conf-dir", ROOT / "website", "--doctree-dir", scratch]
        subprocess.run([sys.executable, "-m", "sphinx", *map(str, [*options, ROOT, site])], check=True)
        shutil.copy(site / "README.html", site / "index.html")
        (site / ".nojekyll").touch()  # Without it, GitHub Pages leaves out _static and _images.
        if output.exists():
            shutil.rmtree(output)
        shutil.copytree(site, output)


def main() -> int:
    """Build the site in the folder named on the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=ROOT / "build/site", help="default: build/site")
    output = parser.parse_args().output
    if output.is_file() or (output.exists() and any(output.iterdir()) and not is_built_site(output)):
        parser.error(f"{output} holds other files, which the site would replace. Name a new or empty folder.")
    if problem := missing_tool():
        parser.error(problem)
    try:
        build(output)
    except subprocess.CalledProcessError:
        print("The site was not built: see the messages above.", file=sys.stderr)
        return 1
    print(f'Built the site. To read it: python -m http.server --bind 127.0.0.1 --directory "{output}"')
    return 0


def is_built_site(folder: Path) -> bool:
    """Whether `folder` holds an earlier build, and is not also a git checkout."""
    return (folder / "_static/mathjax").is_dir() and not (folder / ".git").exists()


if __name__ == "__main__":
    sys.exit(main())
