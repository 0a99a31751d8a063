def test_the_first_frame(js):
    assert js("""
        const renderer = new (await use("engine/renderer")).RecordingRenderer();
        (await use("dash/view")).draw(renderer, (await use("dash/rules")).initialState());
        return renderer.frames;
    """) == [
        [
            ["clear", "rgb(24, 28, 38)"],
            ["rect", 40, 246, 24, 24, "rgb(95, 208, 232)"],
            ["rect", 150, 250, 12, 12, "rgb(255, 208, 74)"],
            ["rect", 270, 187, 12, 12, "rgb(255, 208, 74)"],
            ["rect", 400, 152, 12, 12, "rgb(255, 208, 74)"],
            ["text", "Score 0", 10, 10, "rgb(242, 244, 248)"],
        ]
    ]


def test_a_held_jump_is_consumed_once_and_a_held_arrow_runs_to_the_wall(js):
    states = js("""
        const page = await openGame({path: "/dash"});
        page.key("keydown", "Space");
        page.key("keydown", "ArrowRight");
        return Array.from({length: 200}, () => (page.frames(1), page.game.state()));
    """)
    airborne = [state["y"] < 246 << 16 for state in states]
    assert airborne[0] and not any(airborne[airborne.index(False) :])
    assert not any(state["intent"]["jump"] for state in states)
    assert (states[-1]["x"], states[-1]["vx"], states[-1]["score"]) == (456 << 16, 0, 0)


def test_a_save_in_mid_jump_goes_on_alike(js):
    original, copy = js("""
        const pages = [await openGame({path: "/dash"}), await openGame({path: "/dash"})];
        pages[0].key("keydown", "ArrowRight");
        pages[0].frames(70);
        pages[0].key("keydown", "Space");
        pages[0].frames(3);
        pages[1].game.load(pages[0].game.save());
        return pages.map((page) => Array.from({length: 100}, () => (page.frames(1), page.game.state())));
    """)
    assert copy == original
    assert original[-1]["score"] == 2


def test_a_touch_screen_shows_the_zones_and_the_goal(js):
    assert js("""
        const renderer = new (await use("engine/renderer")).RecordingRenderer();
        const state = {...(await use("dash/rules")).initialState(), step: 60};
        (await use("dash/view")).draw(renderer, state, state, 0, 360, true);
        return renderer.frames[0].filter(([call]) => call === "text").map(([, words]) => words);
    """) == ["Left", "Jump", "Right", "Score 0", "Get all three coins"]
