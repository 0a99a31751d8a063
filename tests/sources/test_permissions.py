from ghostplay.protocol.observation import Observation, PageError
from ghostplay.replay.faults import Faults
from support.projects import make_trace, observe, page

SCRIPT = """
  var seen = {};
  const see = (name) => (answer) => { seen[name] = `${answer?.name ?? answer} ${performance.now()}` };
  const ask = (name, asking) => asking?.then(see(name), see(name));
  ask("microphone", navigator.mediaDevices?.getUserMedia({ audio: true }));
  ask("devices", navigator.mediaDevices?.enumerateDevices().then(({ length }) => length));
  ask("clipboard", navigator.clipboard?.readText());
  ask("notifications", self.Notification?.requestPermission());
  navigator.geolocation?.getCurrentPosition(see("place"), (no) => see("place")(no.code === no.PERMISSION_DENIED));
"""
REFUSALS = {"microphone": "NotAllowedError", "clipboard": "NotAllowedError", "notifications": "denied"}
ANSWERS = {name: f"{answer} 0" for name, answer in (REFUSALS | {"devices": "0", "place": "true"}).items()}


def test_what_needs_consent_is_refused_at_once_wherever_the_engine_has_it(game):
    runs = observe(game(page(SCRIPT), "seen"), make_trace(2))
    assert runs["chromium"].final_state == ANSWERS
    for run in runs.values():
        assert run.final_state.items() <= ANSWERS.items()
        assert not run.untamed


def test_a_refusal_that_the_game_does_not_catch_is_not_laid_on_the_runtime():
    def faults(name):
        return Faults.of(Observation(errors=[PageError(frame=1, kind="rejection", name=name, message="", stack="")]), 9)

    assert faults("TypeError") and not faults("NotAllowedError")
