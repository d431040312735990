"""Presets for `--config`. Installed as `lexcomp.conf`."""
