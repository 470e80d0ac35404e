"""Self-contained reports of an analysis."""

from evteach.report.html import html_report

__all__ = ["html_report"]
