"""Workbooks, CSV and TSV."""
