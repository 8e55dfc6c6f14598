"""The course's figures: one style, the ready-made plots and the live explorers."""
