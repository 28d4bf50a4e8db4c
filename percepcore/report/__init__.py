"""The whole study in one download: an HTML report, or a workbook of its tables."""

from percepcore.report.contents import sections, to_workbook
from percepcore.report.document import to_html

__all__ = ["sections", "to_html", "to_workbook"]
