"""Loading tree-sitter's grammars, and what their nodes are called."""

from functools import cache
from importlib import import_module

from tree_sitter import Language, Node, Parser, Query

from .outline import one_byte_each

COMMENTS = ("comment", "line_comment", "block_comment", "html_comment", "documentation_comment")
# A string that is a statement does nothing, and is how a block of Python is switched off.
_BARE_STRING = "(expression_statement . (string) .)"
LISTS = ("array", "list")
RECORDS = ("object", "dictionary", "inline_table", "table_array_element", "literal_value")
BODIES = (
    *("module", "program", "source_file", "document", "table", "block", "statement_block", "statement_list"),
    *("class_body", "interface_body", "enum_body", "switch_body", "declaration_list", "field_declaration_list"),
    *("enum_variant_list", "match_block", "field_initializer_list", "object_type", *LISTS, *RECORDS),
    *("translation_unit", "compound_statement", "enumerator_list", "compilation_unit", "constructor_body"),
    *("switch_block", "enum_member_declaration_list", "body_statement", "block_body", "then", "else", "do"),
)
"""Each of their children is a statement of its own."""


@cache
def _language(grammar: str) -> Language:
    module = import_module(f"tree_sitter_{'typescript' if grammar == 'tsx' else grammar}")
    return Language((getattr(module, f"language_{grammar}", None) or module.language)())


def parse(text: str, grammar: str) -> Node:
    """The nodes' byte offsets are the text's own."""
    return Parser(_language(grammar)).parse(one_byte_each(text)).root_node


@cache
def outline_query(grammar: str) -> Query:
    language = _language(grammar)
    comments, bodies = (
        " ".join(f"({kind})" for kind in kinds if language.id_for_node_kind(kind, True)) for kinds in (COMMENTS, BODIES)
    )
    conditions = "(preproc_if) @condition" if grammar in ("c", "cpp") else ""
    comments += _BARE_STRING * (grammar == "python")
    return Query(language, f"[{comments}] @comment [{bodies}] @body {conditions}")
