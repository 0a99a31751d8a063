from support.projects import make_trace, observe, page

SCRIPT = """
  var seen = self.speechSynthesis ? [] : "no speech";
  const see = (...parts) => seen.push([...parts, Math.round(performance.now())].join(" "));
  if (self.speechSynthesis) speechSynthesis.onvoiceschanged = () => {
    const [voice] = speechSynthesis.getVoices();
    see(voice.lang, voice instanceof SpeechSynthesisVoice);
    for (const text of ["Ready", "Go", "Never"]) {
      const utterance = Object.assign(new SpeechSynthesisUtterance(text), { voice });
      utterance.onstart = utterance.onend = utterance.onerror = (event) => see(text, event.error ?? event.type);
      speechSynthesis.speak(utterance);
    }
    setTimeout(() => speechSynthesis.cancel(), 400);
  };"""


def test_speech_has_one_voice_and_follows_the_clock(game):
    runs = observe(game(page(SCRIPT), "seen"), make_trace(30, locale="de-DE"))
    seen = {row: run.final_state for row, run in runs.items() if run.final_state != "no speech"}
    expected = ["de-DE true 0", "Ready start 0", "Ready end 350", "Go start 350", "Go interrupted 400"]
    assert seen == {row: [*expected, "Never canceled 400"] for row in {"chromium", "firefox", *seen}}
    assert {name for run in runs.values() for name in run.untamed} == set()
