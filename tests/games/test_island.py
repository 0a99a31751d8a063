"""Merge Island's rules, and its page under a clock that the test holds."""


def test_play_never_sticks_and_reaches_the_crown(js):
    result = js("""
        const island = new (await use("island/rules")).Island(core);
        const twins = ({board}) => board.map((level, slot) => [slot, board.lastIndexOf(level)])
            .find(([a, b]) => a !== b && board[a] > 0);
        let stuck = 0, invalid = 0;
        while (island.state.best < 20 && island.state.step < 100000) {
            island.step();
            island.buy();
            invalid += !island.isState(island.state);
            // Merging only on a full board is the play most likely to jam it.
            if (island.state.board.includes(0)) continue;
            if (twins(island.state)) island.move(...twins(island.state));
            else stuck++;
        }
        return {stuck, invalid, best: island.state.best};
    """)
    assert result == {"stuck": 0, "invalid": 0, "best": 20}


def test_the_last_free_slot_gets_a_twin_when_no_merge_would_be_left(js):
    assert js("""
        const {Island} = await use("island/rules");
        return ["step", "buy"].map((fill) => {
            const island = new Island(core);
            const board = [0, 14, 15, 16, 17, 18, 19, ...Array(5).fill(20)];
            Object.assign(island.state, {board, best: 20, spawnIn: 1, coins: 1e9});
            island[fill]();
            return island.state.board[0];
        });
    """) == [14, 14]


def test_every_refusal_slides_back_and_says_why(js):
    results = js("""
        const page = await openGame(), {game} = page, {slots, shop} = game.targets();
        const board = [1, 2, 0, 20, 20, 1, 1, 1, 1, 1, 1, 1];
        const cases = [
            [board, slots[0], [2, 300]], [board, slots[0], slots[1], slots[0]], [board, slots[0], slots[2]],
            [board, slots[0], slots[1]], [board, slots[3], slots[4]], [board, shop], [board.with(2, 1), shop],
        ];
        const results = [];
        for (const [board, ...points] of cases) {
            game.load(await saveWith(game, {board, coins: 0, spawnIn: 30}));
            const before = game.state();
            page.pointer("down", points[0]);
            for (const point of points) page.pointer("move", point);
            page.pointer("up", points.at(-1));
            page.frames(30);
            const after = game.state();
            const reasons = Object.keys(after.refused).filter((key) => after.refused[key] > before.refused[key]);
            results.push([...reasons, page.status(), `${after.board}` === `${board}` && after.held === -1]);
        }
        return results;
    """)
    assert results == [
        ["oob", "Keep it on the island!", True],
        ["same_slot", "It can't merge with itself", True],
        ["empty", "Nothing there to merge with", True],
        ["not_equal", "Those two are not twins", True],
        ["max_level", "Nothing beats a crown!", True],
        ["poor", "Not enough coins yet", True],
        ["full", "No room: merge some first", True],
    ]


def test_a_board_of_crowns_is_left_by_buying_a_new_island(js):
    assert js("""
        const page = await openGame({}), {game} = page;
        game.load(await saveWith(game, {board: Array(12).fill(20), best: 20, muted: true}));
        const hint = (await use("island/words")).hint(game.state());
        for (const type of ["down", "up"]) page.pointer(type, game.targets().shop);
        const {board, best, muted} = game.state();
        return [hint, board, best, muted, page.status()];
    """) == ["All crowns! Buy a new island", [1] * 12, 1, True, "A new island awaits!"]


def test_a_refused_tile_is_drawn_sliding_home(js):
    home, xs = js("""
        const renderer = new (await use("engine/renderer")).RecordingRenderer();
        const island = new (await use("island/rules")).Island(core, (happening) => view.show(happening));
        const layout = (await use("island/layout")).layOut(800, 600);
        const view = new (await use("island/view")).View(island, renderer, layout);
        island.state.board = island.state.board.with(0, 9);
        const x = () => (view.draw(0), renderer.frames.at(-1).find(([, name]) => name === "tile-9")[2]);
        const home = x();
        island.press(0);
        view.pointer = {x: 40, y: 0};
        island.release(1);
        return [home, Array.from({length: 6}, () => [x(), island.step()][0])];
    """)
    assert (xs[0], xs[-1]) == (home + 40, home)
    assert xs == sorted(xs, reverse=True) and len(set(xs)) >= 5


def test_setters_are_idempotent_and_buying_and_earning_accumulate(js):
    assert js("""
        const {game} = await openGame();
        const save = await saveWith(game, {coins: 500, board: [1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0]});
        const actions = {
            load: () => game.load(save), mute: () => game.setMuted(true), select: () => game.select(2),
            buy: game.buy, earn: game.earn,
        };
        const changes = (action) => game.digest() !== (action(), game.digest());
        const results = Object.entries(actions).map(([name, action]) => [name, [changes(action), changes(action)]]);
        return {...Object.fromEntries(results), bought: game.state().bought};
    """) == {
        "load": [True, False],
        "mute": [True, False],
        "select": [True, False],
        "buy": [True, True],
        "earn": [True, True],
        "bought": 2,
    }


def test_every_size_draws_few_calls_on_whole_pixels_and_keeps_the_controls_in_view(js):
    sizes = [[800, 600], [390, 844], [320, 568], [844, 390], [1367, 769]]
    results = js(
        """const results = [];
        for (const size of sizes) {
            const page = await openGame({size}), {game} = page, {slots, shop, mute} = game.targets();
            const frames = [];
            for (const [from, to] of [[1, 0], [0, 2], [3, 2], [0, 1], [2, 0]]) {
                game.move(from, to);
                for (let n = 0; n < 20; n++) frames.push((page.frames(1), page.calls));
            }
            results.push({
                most: Math.max(...frames.map((calls) => calls.length)),
                whole: frames.flat(2).every(Number.isInteger),
                inView: [...slots, shop, mute].flat().every((at, axis) => at >= 22 && at <= size[axis % 2] - 22),
            });
        }
        return results;""",
        sizes=sizes,
    )
    assert [(50 < size["most"] <= 100, size["whole"], size["inView"]) for size in results] == [(True,) * 3] * len(sizes)


def test_every_level_has_its_own_picture_and_amounts_stay_short(js):
    assert js("""
        const {LEVELS, picture} = await use("island/levels");
        return [
            new Set(LEVELS.map((_, index) => `${picture(index + 1).pixels}`)).size,
            [0, 9999, 10000, 999999, 1000000, 999999999999].map((await use("island/words")).amount),
        ];
    """) == [20, ["0", "9999", "10.0K", "999K", "1.00M", "999B"]]


def test_a_phone_on_its_side_keeps_the_text_large_and_the_panels_off_the_board(js):
    for layout in js("""
        const { layOut } = await use("island/layout");
        return [[640, 304], [667, 331], [844, 389]].map((size) => layOut(...size));
    """):
        stage, board, shop, goal = (layout[name] for name in ("stage", "board", "shop", "goal"))
        assert stage["scale"] == 2
        assert goal["x"] + goal["width"] <= board["x"] and board["x"] + board["width"] <= shop["x"]
        assert shop["x"] + shop["width"] <= stage["width"] and layout["noticeY"] + 12 <= stage["height"]
