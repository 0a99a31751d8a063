"""Finds where an inspection's probes can go into a script: at each function, statement, branch and new value."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from ghostplay.server.rewriting.blocks import (
    Slot,
    Span,
    captures,
    expression_slot,
    function_slot,
    is_directive,
    statement_slot,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_QUERY = """
[(function_declaration) (function_expression) (generator_function) (generator_function_declaration) (arrow_function)
 (method_definition)] @function
[(program) (statement_block) (switch_case) (switch_default) (sequence_expression)] @list
[(if_statement) (for_statement) (for_in_statement) (while_statement) (do_statement) (ternary_expression)] @choice
(binary_expression operator: ["&&" "||" "??"]) @choice
[(assignment_expression) (augmented_assignment_expression) (update_expression)] @value
(variable_declarator value: (_) @value)
(field_definition value: (_) @value)
(return_statement (_) @value)
[(identifier) (property_identifier) (private_property_identifier) (shorthand_property_identifier) (number) (string)
 (shorthand_property_identifier_pattern) (template_string) (regex) (this) (super) (true) (false) (null) (undefined)
 (break_statement) (continue_statement) (return_statement)] @token
"""
_POWER = re.compile(rb"\s*\*\*")
_NEVER_RUN = ("empty_statement", "import_statement")
_DECLARED = ("function_declaration", "generator_function_declaration")
# In a call these would lose the name of their variable.
_NAMED_BY_PLACE = ("arrow_function", "function_expression", "generator_function", "class", "comment")


class Found(NamedTuple):
    kind: Literal["script", "function", "statement", "branch", "value"]
    slot: Slot
    name: int | None = None
    """Where a function's own name is."""


def find_slots(tree: "Node", source: bytes, start: int, is_sparse: bool) -> tuple[list[Found], list[int]]:
    """From `start` on, the outer ones first. It also gives the places of the tokens that show a line to be code."""
    nodes = captures(tree, _QUERY, start)
    found, closed = [], list[Span]()
    for node in nodes.get("function", ()):
        name = node.child_by_field_name("name")
        if slot := function_slot(node):
            found.append(Found("function", slot, name and name.start_byte))
        else:
            closed.append(node.byte_range)
    for node in nodes.get("list", ()):
        found += _listed(node)
    for node in nodes.get("choice", ()):
        found += [Found("branch", slot) for slot in _arms(node) if not node.has_error]
    for node in nodes.get("value", ()):
        # `powers.py` puts a call of its own before the left side of `**`.
        if not (_is_nameable(node) or node.has_error or _POWER.match(source, node.end_byte)):
            found.append(Found("value", Slot(node.byte_range, (0, 0), (node.start_byte, b"%b"), node.end_byte)))
    found = [one for one in found if not any(first <= one.slot.span[0] < end for first, end in closed)]
    # A minifier may join several lines' values in one `return`, which then is no sign of any one line.
    tokens = [n.start_byte for n in nodes.get("token", ()) if n.type != "return_statement" or not n.named_child_count]
    # It may also drop a function's name, which then leaves its first line with no token.
    tokens += [one.slot.span[0] for one in found if one.kind == "function"]
    found.sort(key=_nesting)
    return list(_outside_loops(found, nodes.get("choice", []))) if is_sparse else found, sorted(tokens)


def _outside_loops(found: list[Found], choices: list["Node"]) -> Iterator[Found]:
    """A function within a loop still gets its own probe."""
    loops = sorted((node.byte_range for node in choices if node.type.startswith(("for", "while", "do"))), reverse=True)
    end = 0
    for one in found:
        while loops and loops[-1][0] < one.slot.span[0]:
            end = max(end, loops.pop()[1])
        if one.slot.span[0] >= end or one.kind == "function":
            yield one


def _nesting(found: Found) -> tuple[int, bool, int, int]:
    start, end = found.slot.span
    return start, found.kind != "script", -end, ("script", "branch", "statement", "value", "function").index(found.kind)


def _is_nameable(node: "Node") -> bool:
    while node.type == "parenthesized_expression" and node.named_children:
        node = node.named_children[-1]
    return node.type in _NAMED_BY_PLACE


def _listed(node: "Node") -> Iterator[Found]:
    """A minifier joins statements with commas."""
    parts = [part for part in node.named_children if part.type not in ("comment", "html_comment", "hash_bang_line")]
    if any(part.is_error for part in parts):
        return
    if node.type == "sequence_expression":
        yield from (Found("statement", expression_slot(part, (0, 0))) for part in parts[1:] if not node.has_error)
        return
    parts = [part for part in parts[node.type == "switch_case" :] if not is_directive(part)]
    if node.type == "program" and parts:
        yield Found("script", Slot((parts[0].start_byte,) * 2, (0, 0), (parts[0].start_byte, b";%b;")))
    for part in parts:
        if _runs(part):
            is_case = part is parts[0] and node.type.startswith("switch")
            slot = Slot(part.byte_range, node.byte_range if is_case else (0, 0), (part.start_byte, b";%b;"))
            yield Found("branch" if is_case else "statement", slot)


def _runs(statement: "Node") -> bool:
    if statement.type != "export_statement":
        return statement.type not in _NEVER_RUN + _DECLARED
    declared = statement.child_by_field_name("declaration") or statement.child_by_field_name("value")
    return bool(declared and declared.type not in _DECLARED)


def _arms(choice: "Node") -> Iterator[Slot]:
    field = choice.child_by_field_name
    condition = (field("condition") or choice).byte_range
    if choice.type.endswith("expression"):
        arms = [field("right"), field("consequence"), field("alternative")]
        yield from (expression_slot(arm, condition) for arm in arms if arm)
    else:
        other = field("alternative")
        arms = [field("consequence"), other and other.named_children[-1], field("body")]
        yield from (statement_slot(arm, condition) for arm in arms if arm and arm.type != "comment")
