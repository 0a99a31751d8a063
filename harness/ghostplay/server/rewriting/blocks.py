"""Divides a script into blocks, which are its functions and branches, and finds where a probe can go into each."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from ghostplay.server.rewriting.edits import Edit
from ghostplay.server.rewriting.syntax import javascript

if TYPE_CHECKING:
    from tree_sitter import Node, Query

Span = tuple[int, int]
PROBE = b"0..__gp?.(%d)"
"""No variable can hide a number's member, and where there is no runtime it does nothing. It fits in an attribute."""

_QUERY = """
[(function_declaration) (function_expression) (generator_function) (generator_function_declaration) (arrow_function)
 (method_definition)] @function
[(if_statement) (switch_case) (switch_default) (expression_statement)] @choice
[(property_identifier) (shorthand_property_identifier) (shorthand_property_identifier_pattern) (string_fragment)] @word
(number) @number
"""
# In nodes of the tree. An engine has several times as many, and most games have fewer.
_BULK = 50_000
_OWN_TAIL = 15_000


@dataclass(frozen=True)
class Slot:
    """A block's place in the script."""

    span: Span
    condition: Span
    """What decides whether a branch runs."""
    opening: tuple[int, bytes]
    """Where its probe goes, and the text around it."""
    closing: int | None = None

    def edits(self, key: int) -> list[Edit]:
        at, text = self.opening
        closing = [] if self.closing is None else [(self.closing, self.closing, b")")]
        return [(at, at, text % (PROBE % key)), *closing]


def captures(tree: "Node", query: str = _QUERY, start: int = 0) -> dict[str, list["Node"]]:
    """Those that end after `start`."""
    from tree_sitter import QueryCursor

    cursor = QueryCursor(_compiled(query))
    cursor.set_byte_range(start, tree.end_byte + 1)
    return cursor.captures(tree)


@cache
def _compiled(query: str) -> "Query":
    from tree_sitter import Query

    return Query(javascript(), query)


def function_slot(function: "Node") -> Slot | None:
    """There is none for what the parser could not read, or for asm.js, which must keep its form."""
    body = function.child_by_field_name("body")
    if not body or function.has_error:
        return None
    if body.type != "statement_block":
        return Slot(function.byte_range, (0, 0), (body.start_byte, b"(%b,"), body.end_byte)
    start = body.start_byte + 1
    for statement in map(body.named_child, range(body.named_child_count)):
        if statement and statement.type == "comment":
            continue
        if not statement or not is_directive(statement):
            break
        if b"use asm" in (statement.text or b""):
            return None
        start = statement.end_byte
    return Slot(function.byte_range, (0, 0), (start, b";%b;"))


def is_directive(statement: "Node") -> bool:
    """Such as "use strict", before which nothing may stand."""
    first = statement.named_child(0) if statement.type == "expression_statement" else None
    return bool(first and first.type == "string")


def branch_slots(choice: "Node") -> Iterator[Slot]:
    """A minifier turns `if` into `&&`, `||` and `?:`, so those count too where they stand as statements."""
    if choice.has_error:
        return
    if choice.type == "expression_statement":
        yield from _operator_slots(choice)
    elif choice.type == "if_statement":
        condition, other = choice.child_by_field_name("condition"), choice.child_by_field_name("alternative")
        for arm in (choice.child_by_field_name("consequence"), other and other.named_children[-1]):
            if arm and condition and arm.type != "if_statement":
                yield statement_slot(arm, condition.byte_range)
    elif colon := next((child for child in choice.children if child.type == ":"), None):
        label = (choice.start_byte, colon.start_byte)
        yield Slot((colon.end_byte, choice.end_byte), label, (colon.end_byte, b"%b;"))


def statement_slot(body: "Node", condition: Span) -> Slot:
    """For the body of a branch or a loop, which may have no braces."""
    is_block = body.type == "statement_block"
    return Slot(body.byte_range, condition, (body.start_byte + is_block, b"%b;" if is_block else b" if(%b);else "))


def expression_slot(expression: "Node", condition: Span) -> Slot:
    return Slot(expression.byte_range, condition, (expression.start_byte, b"(%b,"), expression.end_byte)


def _operator_slots(statement: "Node") -> Iterator[Slot]:
    pending = [statement]
    while pending:
        node = pending.pop()
        field, arms = node.child_by_field_name, []
        if node.type in ("expression_statement", "sequence_expression", "parenthesized_expression"):
            pending += node.named_children
        elif node.type == "ternary_expression":
            condition, arms = field("condition"), [field("consequence"), field("alternative")]
        elif node.type == "binary_expression" and (sign := field("operator")) and sign.type in ("&&", "||"):
            condition, arms = field("left"), [field("right")]
        for arm in filter(None, arms):
            pending.append(arm)
            if condition and arm.type != "ternary_expression":
                yield expression_slot(arm, condition.byte_range)


def library_spans(tree: "Node") -> list[Span]:
    """The parts of a bundle that are too large to be the game's own. A bundler puts the game after all it imports."""
    spans, pending = [], [tree] * (tree.descendant_count > _BULK)
    while pending:
        node = pending.pop()
        if large := [child for child in node.children if child.descendant_count > _BULK]:
            pending += large
            continue
        end, left = node.end_byte, _OWN_TAIL
        for child in reversed(node.children) if node.type in ("program", "statement_block") else ():
            if (left := left - child.descendant_count) < 0:
                break
            end = child.start_byte
        spans.append((node.start_byte, end))
    return spans
