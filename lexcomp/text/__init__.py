"""Documents to lemmas. Each distinct string is analysed once; the rest is array work."""
