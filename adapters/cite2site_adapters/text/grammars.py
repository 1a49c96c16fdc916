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
SCRIPTS = ("javascript", "typescript", "tsx")
NEEDS_SEMICOLONS = ("c", "cpp", "java", "c_sharp", "rust")
OPENERS, CLOSERS = ("(", "[", "{"), (")", "]", "}")
OPERATIONS = {
    *("binary_operator", "boolean_operator", "comparison_operator", "not_operator", "unary_operator", "lambda"),
    *("conditional_expression", "named_expression", "await", "yield", "binary_expression", "unary_expression"),
    *("ternary_expression", "assignment_expression", "augmented_assignment_expression", "update_expression"),
    *("await_expression", "yield_expression", "arrow_function", "sequence_expression", "as_expression"),
    *("satisfies_expression", "type_assertion", "new_expression", "cast_expression", "pointer_expression"),
    *("instanceof_expression", "lambda_expression", "prefix_unary_expression", "reference_expression"),
    *("type_cast_expression", "range_expression", "closure_expression", "binary", "unary", "conditional"),
    *("union_type", "intersection_type", "function_type", "conditional_type", "constructor_type", "type_query"),
    *("infer_type", "index_type_query", "readonly_type"),
}
PYTHON_TUPLES = {"tuple", "expression_list", "pattern_list", "tuple_pattern"}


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


def line_before(text: str, node: Node) -> str:
    return text[node.start_byte - node.start_point[1] : node.start_byte]


def parts_of(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type not in COMMENTS and child.type != "line_continuation"]


def source_of(node: Node, text: str) -> str:
    return text[node.start_byte : node.end_byte]
