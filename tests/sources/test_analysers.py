"""An analyser gives the game what the player heard, in every replay."""

from support.projects import assert_matched, page
from support.recorded_pages import record, until

SCRIPT = """var seen = { sum: 0, peak: 0, swing: 0 };
const audio = new AudioContext(), analyser = new AnalyserNode(audio, { fftSize: 256 });
const tone = new OscillatorNode(audio, { frequency: 3000 });
tone.connect(analyser).connect(audio.destination);
tone.start();
const [spectrum, wave] = [new Uint8Array(128), new Float32Array(256)];
requestAnimationFrame(function look() {
  analyser.getByteFrequencyData(spectrum);
  analyser.getFloatTimeDomainData(wave);
  seen.sum += spectrum.reduce((sum, level) => sum + level, 0);
  seen.peak = spectrum.indexOf(Math.max(...spectrum));
  seen.swing = Math.max(...wave);
  requestAnimationFrame(look);
});"""


def test_a_tone_shows_at_its_pitch_on_every_engine(game):
    played = record(game(page(SCRIPT), "seen"), lambda tab: until(tab, "seen.sum > 20000"))
    assert_matched(played.results)
    for result in played.results:
        # A bin is 187.5 Hz wide.
        assert abs(result.final_state["peak"] - 16) <= 2 and result.final_state["swing"] > 0.8
        assert result.untamed == []
