from dataclasses import fields

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ecgrepro.data.synthetic import generate
from ecgrepro_methods.common.filters import bandpass
from ecgrepro_methods.common.waves import Waves, delineate

# Each wave is a raised cosine: its centre in seconds from R, its half-width, and its height in mV.
NORMAL = {
    "p": (-0.17, 0.05, 0.15),
    "q": (-0.03, 0.015, -0.15),
    "r": (0.0, 0.025, 1.2),
    "s": (0.035, 0.02, -0.3),
    "t": (0.27, 0.1, 0.35),
}
POSITIONS = [field.name for field in fields(Waves)][:11]


def drawn(shape, fs, noise=0.004):
    beats = np.round(np.array([0.6, 1.5, 2.3, 3.3, 4.15]) * fs).astype(int)
    lead = np.random.default_rng(0).normal(0, noise, round(5 * fs))
    for centre, half, height in shape.values():
        phase = ((np.arange(len(lead))[:, None] - beats) / fs - centre) / half
        lead += (height * (1 + np.cos(np.pi * phase.clip(-1, 1))) / 2).sum(axis=1)
    return lead, beats


@pytest.mark.parametrize("fs", [128, 300, 1000])
@pytest.mark.parametrize("sign", [1, -1])
def test_waves_are_found_where_they_were_drawn(fs, sign):
    lead, beats = drawn(NORMAL, fs)
    waves = delineate(sign * lead, fs, beats)
    for name, (centre, _, _) in NORMAL.items():
        assert (getattr(waves, name) - beats) / fs == pytest.approx(centre, abs=0.012), name
    edges = {"p_on": -0.22, "p_off": -0.12, "qrs_on": -0.045, "qrs_off": 0.055, "t_on": 0.17, "t_off": 0.37}
    for name, edge in edges.items():
        assert (getattr(waves, name) - beats) / fs == pytest.approx(edge, abs=0.025), name
    assert waves.p_height == pytest.approx(sign * 0.15, abs=0.03)
    assert waves.t_height == pytest.approx(sign * 0.35, abs=0.03)
    assert waves.level == pytest.approx(0, abs=0.02)
    assert waves.has_p.all()


def test_a_ventricular_beat_is_wide_with_no_p_and_an_inverted_t():
    lead, beats = drawn({"r": (0, 0.08, 1.5), "t": (0.28, 0.12, -0.5)}, 360)
    waves = delineate(lead, 360, beats)
    assert (waves.qrs_off - waves.qrs_on) / 360 == pytest.approx(0.16, abs=0.02)
    assert waves.t_height == pytest.approx(-0.5, abs=0.05)
    assert not waves.has_p.any()


@given(st.integers(1, 900), st.sampled_from([50, 125, 360]), st.sampled_from([0, 1]), st.integers(0, 12))
def test_positions_are_ordered_and_inside_any_lead(length, fs, scale, count):
    random = np.random.default_rng(length)
    waves = delineate(scale * random.normal(size=length), fs, np.sort(random.integers(0, length + 1, count)))
    positions = np.array([getattr(waves, name) for name in POSITIONS])
    assert positions.shape == (11, count)
    assert (np.diff(positions, axis=0) >= 0).all()
    assert ((positions >= 0) & (positions < length)).all()
    assert np.isfinite([waves.level, waves.p_height, waves.t_height]).all()


@pytest.mark.parametrize("block", [1, 7, 50])
def test_blocks_give_the_waves_of_the_whole_lead(block):
    record = next(generate("beat", 1, 90))
    lead = bandpass(record.signal[:, 0], record.fs, 0.5, 40)
    found = vars(delineate(lead, record.fs, record.samples, block))
    for name, expected in vars(delineate(lead, record.fs, record.samples)).items():
        assert found[name] == pytest.approx(expected, rel=0, abs=1e-9), name
