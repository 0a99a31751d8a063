"""The server sends `**` to the portable pow."""

import pytest

from ghostplay.server.rewriting.scripts import rewrite_script
from support.projects import agreed_state, make_trace, page

EXPRESSIONS = {
    "2 ** 3 ** n": 512,
    "(2 ** n) ** 3": 64,
    "3 * n ** 3 * 5": 120,
    "n ** -1 + 1": 1.5,
    "-(n ** 3)": -8,
    "box.list[1] ** box?.get(3)": 64,
    "(() => {return(n)**3})()": 8,
    "((m) => m++ ** 3 + --m ** 3)(2)": 16,
    "`${n ** 3} ** 3`": "8 ** 3",
    "String(3n ** BigInt(40))": str(3**40),
    "'2' ** [3]": 8,
    "n /* twice */ **\n 3": 8,
    "(box.list[0] **= 1 + 2, box.list[0])": 27,
    "((m) => (box.list[m++] **= 3, m))(0)": 1,
    "{ a: 2 }['a'] ** 3": 8,
    "function () { return n }() ** 3": 8,
    "n?.5:box?.list?.[0] ** 3": 0.5,
    "!n ? 0 : box?.list[0] ** box?.get(3) > 26": True,
    "`${0, n ** 3} ${n ** 3, 0}`": "8 0",
    "[...[n] ** 3 + '']": ["8"],
    "((m) => m **= n ? 3 : 1)(2)": 8,
    f"({'0, ' * 1000}n) ** ({'0, ' * 1000}3)": 8,
    r"/a\**b/.source": r"a\**b",
}


def test_it_keeps_its_meaning_and_gives_the_portable_bits(game):
    script = f"""
      const n = 2, box = {{ list: [3, 4], get: (x) => x }}, xs = Array.from({{ length: 200 }}, Math.random);
      var result = {{
        values: [{", ".join(EXPRESSIONS)}],
        unlike: xs.filter((x) => x ** 3 !== Math.pow(x, 3) || x ** 2 !== Math.pow(x, 2) || x ** 5 !== Math.pow(x, 5)),
      }};"""
    state = agreed_state(game(page(script), "result"), make_trace(1))
    assert state == {"values": list(EXPRESSIONS.values()), "unlike": []}


@pytest.mark.parametrize(
    "source",
    [
        b"/** Press **space** to jump. */",
        b'say("press **space**, or a ** b")',
        b"x ** 2 + y**2 + 2 ** 32 + 2**-8",
        b"const broken = (a ** ;",
        "const text = '跳 ** 3'".encode("shift_jis"),
    ],
)
def test_text_and_exact_powers_are_left_alone(source):
    assert rewrite_script(source) == source


def test_lines_keep_their_numbers():
    rewritten = rewrite_script(b"a = b\r\n  ** 2.5;\r\nc **=\n d")
    assert (rewritten.count(b"__ghostplayPow"), rewritten.count(b"\n")) == (2, 3)
