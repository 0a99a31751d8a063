from ghostplay.replay.faults import Faults
from support.projects import make_trace, observe, page

SCRIPT = """
  var seen = {};
  const see = (name) => (answer) => { seen[name] = `${answer?.name ?? answer} ${performance.now()}` };
  const ask = (name, asking) => asking && (seen[name] = asking.then(see(name), see(name)) && "no answer");
  ask("microphone", navigator.mediaDevices?.getUserMedia({ audio: true }));
  ask("devices", navigator.mediaDevices?.enumerateDevices().then(({ length }) => length));
  ask("clipboard", navigator.clipboard?.readText());
  ask("notifications", self.Notification?.requestPermission());
  if (navigator.geolocation) seen.place = "no answer";
  navigator.geolocation?.getCurrentPosition(see("place"), (no) => see("place")(no.code === no.PERMISSION_DENIED));
"""
REFUSALS = {"microphone": "NotAllowedError", "clipboard": "NotAllowedError", "notifications": "denied"}
ANSWERS = {name: f"{answer} 0" for name, answer in (REFUSALS | {"devices": "0", "place": "true"}).items()}


def test_what_needs_consent_is_refused_at_once_wherever_the_engine_has_it(game):
    runs = observe(game(page(SCRIPT), "seen"), make_trace(2))
    assert runs["chromium"].final_state == ANSWERS
    for run in runs.values():
        assert run.final_state == {name: ANSWERS[name] for name in run.final_state}
        assert not run.untamed


def test_only_the_runtimes_own_refusal_is_not_laid_on_it(game):
    script = 'navigator.clipboard.readText(); Promise.reject(new DOMException("No gesture", "NotAllowedError"))'
    (run,) = observe(game(page(script)), make_trace(2), rows=["chromium"]).values()
    assert len(run.errors) == 2
    assert list(Faults.of(run, 2).errors) == [("NotAllowedError", "No gesture")]
