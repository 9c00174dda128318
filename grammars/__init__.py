"""Data that a linguist can edit. Installed as `fstpattern.grammars`."""
