"""From a raw lead to its beats and their waves (sections 3.2 and 3.3)."""

from dataclasses import dataclass

import numpy as np

from ecgrepro.method import Floats, Ints
from ecgrepro_methods.common.filters import bandpass
from ecgrepro_methods.common.rpeaks import find_peaks
from ecgrepro_methods.common.waves import delineate
from ecgrepro_methods.multilayer_adaboost.measures import TINY, likeness, median

FS = 300
"""Every lead is brought to the rate of the paper's data, so spans of samples below are fixed times."""
BAND_HZ = (0.7, 40)
BEFORE, AFTER = 105, 165
"""A beat's window: 350 ms before R and 550 ms after."""
P_SPAN, QRS_SPAN, T_SPAN = slice(30, 87), slice(81, 135), slice(135, 210)
FEWEST_INTERVALS = 5


@dataclass(frozen=True, eq=False)
class Trace:
    """A short stretch of ECG with at least one beat, turned so that its QRS complexes point up."""

    raw: Floats
    lead: Floats
    """Band-passed."""
    inverted: bool
    beats: Ints
    rr: Floats
    """In seconds; repeated up to `FEWEST_INTERVALS`, so that every statistic is defined."""
    template: Floats
    """The median of the beats' windows."""
    each: dict[str, Floats]
    """Measurements with one value a beat."""

    @property
    def steady_rr(self) -> Floats:
        """The intervals between beats of the usual shape: those beside false or ventricular beats are left out."""
        usual = self.each["qrs_likeness"] > 0.8
        between = usual[:-1] & usual[1:]
        return self.rr[between] if between.sum() >= FEWEST_INTERVALS else self.rr


def analyse(raw: Floats, beats: Ints | None = None) -> Trace:
    """Filter a lead at `FS` Hz, detect its beats unless they are given, and measure each of them."""
    lead = bandpass(raw, FS, *BAND_HZ).astype(np.float64)
    beats = find_peaks(lead, FS) if beats is None else beats
    beats = beats if len(beats) else np.array([len(lead) // 2])
    near = (beats[:, None] + np.arange(-15, 16)).clip(0, len(lead) - 1)
    inverted = median(lead[near].max(axis=1) + lead[near].min(axis=1)) < 0
    raw, lead = (-raw, -lead) if inverted else (raw, lead)
    # Move each beat onto its peak, unless it clearly points the other way.
    peaks = np.maximum(lead[near], -0.5 * lead[near]).argmax(axis=1)
    beats = np.sort(near[np.arange(len(beats)), peaks])
    windows = lead[(beats[:, None] + np.arange(-BEFORE, AFTER)).clip(0, len(lead) - 1)]
    template = np.sort(windows, axis=0)[len(beats) // 2]
    rr = np.maximum(np.diff(beats), 1) / FS if len(beats) > 1 else np.array([len(lead) / FS])
    each = (
        wave_measures(lead, beats) | _timing(rr, len(beats)) | _against_template(raw - lead, beats, windows, template)
    )
    each["qtc"] = each["qt"] / np.sqrt(each["rr_before"])
    return Trace(raw, lead, inverted, beats, np.resize(rr, max(len(rr), FEWEST_INTERVALS)), template, each)


def wave_measures(lead: Floats, beats: Ints) -> dict[str, Floats]:
    """Amplitudes in mV, durations in seconds and slopes in mV/s of each beat's P, Q, R, S and T waves."""
    waves = delineate(lead, FS, beats)
    q, r, s, j, t = (lead[at] - waves.level for at in (waves.q, waves.r, waves.s, waves.qrs_off, waves.t))
    size = np.abs(r) + TINY
    return {
        "p": waves.p_height,
        "q": q,
        "r": r,
        "s": s,
        "t": waves.t_height,
        "st_level": j,
        "p_to_r": waves.p_height / size,
        "s_to_r": s / size,
        "t_to_r": waves.t_height / size,
        "p_width": (waves.p_off - waves.p_on) / FS,
        "pr": (waves.r - waves.p) / FS,
        "qs": (waves.s - waves.q) / FS,
        "qrs_width": (waves.qrs_off - waves.qrs_on) / FS,
        "rt": (waves.t - waves.r) / FS,
        "qt": (waves.t_off - waves.qrs_on) / FS,
        "qr_slope": (r - q) * FS / np.maximum(waves.r - waves.q, 1),
        "rs_slope": (s - r) * FS / np.maximum(waves.s - waves.r, 1),
        "st_slope": (t - j) * FS / np.maximum(waves.t - waves.qrs_off, 1),
    }


def _timing(rr: Floats, count: int) -> dict[str, Floats]:
    usual = median(rr)
    before, after = np.append(usual, rr)[:count], np.append(rr, usual)[:count]
    nearby = np.sort(before[(np.arange(count)[:, None] + np.arange(-3, 4)) % count], axis=1)[:, 3]
    return {
        "rr_before": before,
        "earliness": before / nearby,
        "pause": after / nearby,
        "rr_ratio": after / before,
        "rr_step": before / np.append(usual, before[:-1]),
    }


def _against_template(removed: Floats, beats: Ints, windows: Floats, template: Floats) -> dict[str, Floats]:
    size = np.ptp(template[QRS_SPAN]) + TINY
    complexes, residue = windows[:, QRS_SPAN], windows - template
    hiss = np.diff(removed[(beats[:, None] + np.arange(-BEFORE, AFTER)).clip(0, len(removed) - 1)], axis=1)
    return {
        "p_likeness": likeness(windows[:, P_SPAN], template[P_SPAN]),
        "qrs_likeness": likeness(complexes, template[QRS_SPAN]),
        "t_likeness": likeness(windows[:, T_SPAN], template[T_SPAN]),
        "size": np.ptp(complexes, axis=1) / size,
        "breadth": complexes.std(axis=1) / (np.diff(complexes, axis=1).std(axis=1) + TINY),
        "p_residue": residue[:, P_SPAN].std(axis=1) / size,
        "t_residue": residue[:, T_SPAN].std(axis=1) / size,
        "roughness": np.abs(np.diff(np.delete(residue, QRS_SPAN, axis=1), 2, axis=1)).mean(axis=1) / size,
        "hiss": np.abs(hiss).mean(axis=1) / size,
    }
