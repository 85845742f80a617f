"""Visualisations: the report, the tracker page, the notebook display and figures.

`charts` and `strip` compute the marks of each chart, and `templates/chart.svg` renders them.
"""
