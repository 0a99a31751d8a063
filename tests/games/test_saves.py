"""Merge Island's saves in the browser."""

import pytest

SAVE = "merge-island.save"


def test_a_save_from_any_frame_goes_on_alike_in_a_fresh_page(js):
    runs = js("""
        const runs = [];
        // Three frames make a step, so these cover each remainder. Every save falls in mid-drag.
        for (const frames of [30, 31, 32]) {
            const pages = [await openGame(), await openGame()], {slots} = pages[0].game.targets();
            pages[0].game.move(1, 0);
            pages[0].pointer("down", slots[2]);
            pages[0].pointer("move", slots[3]);
            pages[0].frames(frames);
            pages[1].frames(frames % 2);
            pages[1].game.load(pages[0].game.save());
            runs.push(pages.map((page) => {
                page.pointer("up", slots[3]);
                return Array.from({length: 100}, () => (page.frames(1), page.game.state()));
            }));
        }
        return runs;
    """)
    for original, copy in runs:
        assert copy == original
        assert original[-1]["merges"] == 2


def test_hiding_pauses_and_returning_pays_once_up_to_the_cap(js):
    assert js("""
        const page = await openGame();
        return [999, 60_000, 7_200_000, 1e10, -60_000].map((ms) => {
            const before = page.game.state();
            page.setHidden(true);
            page.frames(12);
            page.ms += ms - 200;
            page.setHidden(false);
            page.setHidden(false);
            return [page.game.state().step - before.step, page.game.state().coins - before.coins];
        });
    """) == [[0, 0], [0, 720], [0, 86400], [0, 86400], [0, 0]]


def test_a_new_page_resumes_and_pays_for_the_time_away(js):
    before, after, status = js("""
        const storage = fakeStorage(), first = await openGame({storage});
        first.game.move(1, 0);
        first.game.setMuted(true);
        first.frames(1);
        const second = await openGame({storage, date: 1e12 + 10_500});
        return [first.game.state(), second.game.state(), second.status()];
    """)
    assert after == before | {"coins": before["coins"] + 120}
    assert (after["muted"], after["merges"], status) == (True, 1, "Welcome back! +120 coins")


def test_a_bad_save_is_refused_with_its_cause(js):
    assert js("""
        const {game} = await openGame(), good = game.save(), before = game.digest();
        const saves = [
            good.slice(0, 50), "null",
            good.replace('"version":1', '"version":2'), good.replace('"coins":0', '"coins":9'),
            ...await Promise.all([{board: [1]}, {coins: -1}, {muted: 1}, {extra: 1}].map((bad) => saveWith(game, bad))),
        ];
        return [...saves.map((save) => thrown(() => game.load(save))), game.digest() === before];
    """) == [
        "The save is not JSON",
        "The save has version undefined; this game reads 1",
        "The save has version 2; this game reads 1",
        "The save does not match its digest",
        *["The save holds a state that this game cannot be in"] * 4,
        True,
    ]


def test_a_damaged_save_is_set_aside_or_left_but_never_overwritten(js):
    (roomy, status), (cramped, _) = js(
        """const roomy = fakeStorage({[key]: "{cut", "merge-island.damaged.1": "older"});
        const cramped = fakeStorage({[key]: "{cut"}), {setItem} = cramped;
        cramped.setItem = (name, text) => {
            if (!(name in cramped.items)) throw new Error("full");
            setItem(name, text);
        };
        const results = [];
        for (const storage of [roomy, cramped]) {
            const page = await openGame({storage});
            page.setHidden(true);
            results.push([storage.items, page.status()]);
        }
        return results;""",
        key=SAVE,
    )
    assert (roomy["merge-island.damaged.1"], roomy["merge-island.damaged.2"]) == ("older", "{cut")
    assert '"version":1' in roomy[SAVE]
    assert status == "Damaged save set aside"
    assert cramped == {SAVE: "{cut"}


def test_play_goes_on_without_storage_or_server_and_uploads_sparingly(js):
    assert js("""
        const page = await openGame({storage: () => { throw new Error("forbidden"); }});
        for (let second = 0; second < 25; second++) {
            page.game.setMuted(second % 2 === 0);
            page.frames(60);
        }
        page.frames(60 * 60);
        const playing = page.uploads.length;
        page.setHidden(true);
        return [page.errors, page.game.state().coins, playing, page.uploads.map(({revision}) => revision)];
    """) == [[], 85 * 12, 4, [1, 2, 3, 4, 5]]


def test_the_newest_save_reaches_the_real_endpoint_through_loss_and_reordering(js):
    results = js("""
        const {Uploader} = await use("island/sync"), {Shelf} = await use("island/storage");
        const results = [];
        for (const seed of [1, 2, 3, 4, 5, 6]) {
            let random = seed, retry = null;
            const draw = (count) => ((random = core.nextRandom(random)) >>> 16) % count;
            const flying = [];
            const host = {
                setTimeout: (callback) => { retry = callback; },
                clearTimeout: () => { retry = null; },
                fetch: (...request) => new Promise((resolve, reject) => flying.push({request, resolve, reject})),
            };
            async function deliverAny() {
                const [{request, resolve, reject}] = flying.splice(draw(flying.length), 1), fate = draw(5);
                if (fate === 0) return reject(new TypeError("lost"));
                const response = await fetch(...request), body = await response.json();
                if (fate > 1) resolve({status: response.status, json: async () => body});
                for (let turn = 0; turn < 10; turn++) await null;
            }
            const shelf = new Shelf(() => fakeStorage()), uploader = new Uploader(shelf, host);
            const {url} = uploader.status();
            // Another tab has been here first, with a revision that this one will reach or has yet to.
            await fetch(url, {method: "PUT", body: JSON.stringify({revision: seed * 2, save: "other"})});
            for (let n = 1; n <= 6; n++) {
                uploader.offer(`save ${n}`);
                if (draw(2)) retry();
                if (draw(2)) await deliverAny();
            }
            for (let turn = 0; turn < 200 && (retry || flying.length); turn++) {
                if (flying.length) await deliverAny();
                else retry();
            }
            const kept = await (await fetch(url)).json(), {revision, acknowledged} = uploader.status();
            results.push([kept.save, kept.revision === revision, acknowledged === revision, retry]);
        }
        return results;
    """)
    assert results == [["save 6", True, True, None]] * 6


@pytest.mark.parametrize("wake", ["older.frames(400)", "older.setHidden(true)", "older.setHidden(false)"])
def test_an_older_tab_takes_a_newer_save_instead_of_overwriting_it(js, wake):
    assert js(f"""
        const storage = fakeStorage(), older = await openGame({{storage}}), newer = await openGame({{storage}});
        newer.game.move(1, 0);
        newer.frames(1);
        {wake};
        return [older, await openGame({{storage}})].map((page) => page.game.state().merges);
    """) == [1, 1]
