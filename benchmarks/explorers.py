"""Time from a slider's key press to the new picture: our explorers against `interact` with pyplot.

Both sides draw the same scenes from the same mathematics, in one JupyterLab in Chromium, taking turns.
Run: python benchmarks/explorers.py [EXPLORER...]
"""

import sys
import tempfile
from pathlib import Path
from statistics import median

import nbformat

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests" / "support"))
from lab import Lab, jupyter_lab

ROUNDS, PRESSES, TARGET = 3, 10, 2

WITH_PYPLOT = """
import matplotlib.pyplot as plt
from ipywidgets import IntSlider, interact
from course_lib.figures.explorers import find
from course_lib.figures.explorers.still import draw_still

def with_pyplot(name):
    explorer = find(name)
    first, *rest = explorer.start
    stops = len(next(iter(explorer.controls.values())).values)

    @interact(position=IntSlider(first, min=0, max=stops - 1))
    def draw(position):
        figure = draw_still(explorer.scene_at([position, *rest]), plt.figure())
        figure.set_layout_engine("none")  # As in plain pyplot, which spends no time on layout.
        plt.show()
"""

# Resolves, with the time since the key went down, at the first frame that holds a new picture.
STOPWATCH = """cell => {
  const picture = () => cell.querySelector('.cl-picture')?.innerHTML ?? cell.querySelector('img')?.src;
  const old = picture();
  window.elapsed = new Promise(resolve => {
    let start;
    window.addEventListener('keydown', () => { start = performance.now() }, { once: true, capture: true });
    const observer = new MutationObserver(() => {
      if (!picture() || picture() === old) return;
      observer.disconnect();
      requestAnimationFrame(() => resolve(performance.now() - start));
    });
    observer.observe(cell, { childList: true, subtree: true, attributes: true });
  });
}"""


def press_times(lab: Lab, index: int) -> list[float]:
    """Return the milliseconds that each of some key presses takes, on the first slider of a cell."""
    cell = lab.cell(index)
    slider = cell.get_by_role("slider").first
    at_start = slider.evaluate("slider => Number(slider.value ?? slider.ariaValueNow) === 0")
    times = []
    for key in (["ArrowRight", "ArrowLeft"] if at_start else ["ArrowLeft", "ArrowRight"]) * (PRESSES // 2):
        cell.evaluate(STOPWATCH)
        slider.press(key)
        times.append(lab.page.evaluate("window.elapsed"))
        lab.wait_until_idle()
    return times


def main(names: list[str]) -> None:
    """Print the median times for each explorer."""
    sources = [f"import course_lib as cl\n{WITH_PYPLOT}"]
    for name in names:
        sources += [f"cl.explore({name!r})", f"with_pyplot({name!r})"]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in sources])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    with tempfile.TemporaryDirectory() as folder, jupyter_lab(folder) as lab:
        nbformat.write(notebook, Path(folder) / "benchmark.ipynb")
        lab.open("benchmark.ipynb")
        lab.run_all()
        print(f"| explorer | ours (ms) | interact (ms) | ratio (target {TARGET}×) |\n|---|---|---|---|")
        for i, name in enumerate(names):
            ours, theirs = [], []
            for _ in range(ROUNDS):
                ours += press_times(lab, 2 * i + 1)
                theirs += press_times(lab, 2 * i + 2)
            print(f"| {name} | {median(ours):.0f} | {median(theirs):.0f} | {median(theirs) / median(ours):.1f}× |")


if __name__ == "__main__":
    main(sys.argv[1:] or ["squared_errors", "local_fit"])
