"""Whether a transition starts must not depend on when the browser happened to draw the page."""

import pytest

from sources.cases import write_site
from support.projects import agreed_state, make_trace, observe, page


@pytest.mark.parametrize(("script", "ends"), [("late", 0), ("measuring", 1)])
def test_a_script_that_comes_late_starts_one_only_if_it_reads_the_layout(open_project, tmp_path, script, ends):
    project = open_project(write_site(tmp_path, "create_quick_app", "ends"))
    assert agreed_state(project, make_trace(20, entry=f"{script}-script.html")) == ends


def test_each_step_of_an_inherited_colour_starts_the_childs_at_the_same_time_in_every_run(game):
    body = "<style>* { transition: all 200ms linear }</style><div id=box><ul><li><b>Wave 1</b></ul></div>"
    script = """var seen = [];
      onload = () => { box.style.color = "cyan" };
      document.ontransitionend = ({ target }) => seen.push([target.localName, performance.now()]);"""
    project = game(page(script, body), "seen")
    quick, shown = (observe(project, make_trace(60), None, shots) for shots in ([], range(2, 60, 3)))
    assert all(run.final_state for run in quick.values())
    assert quick["chromium"].untamed == {"transitions of an inherited style on elements within each other"}
    assert {row: run.final_state for row, run in shown.items()} == {row: run.final_state for row, run in quick.items()}


def test_an_animation_that_is_set_again_after_a_dialog_starts_anew(game):
    body = '<style>@keyframes run { to { left: 600px } }</style><p id=p style="position: fixed; left: 0">Run</p>'
    script = """const start = () => { p.style.animation = "run 1s linear" };
      start();
      setTimeout(() => { p.style.animation = "none"; alert("Game over"); start() }, 400);"""
    project = game(page(script, body), "Math.round(parseFloat(getComputedStyle(p).left) / 30)")
    assert agreed_state(project, make_trace(30)) == 2
