// A box that scrolls sideways must take the focus, or the keyboard cannot scroll it.
addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  const watcher = new ResizeObserver((changes) => {
    for (const { target } of changes) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
    }
  });
  for (const box of document.querySelectorAll("div.math, .cell_output .output, pre, .pst-scrollable-table-container")) {
    watcher.observe(box);
  }
});
