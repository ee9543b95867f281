import pickle
from pathlib import Path

import numpy as np
import pytest
import torch
import yaml
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from safetensors.torch import save_file

from ecgrepro.method import Context, Examples, Recording, UserError
from ecgrepro_methods.common.networks import has_bfloat16
from ecgrepro_methods.inception_adaboost.drawing import draw
from ecgrepro_methods.inception_adaboost.model import InceptionAdaBoost
from ecgrepro_methods.inception_adaboost.weights import pretrained

CONFIG = yaml.safe_load((Path(__file__).parents[2] / "conf" / "method" / "inception_adaboost.yaml").read_text())

# timm 1.0.32's `inception_v3` with the same weights and picture: its 2,048 features, averaged 128 at a time.
TIMM = [0.23673, 0.19942, 0.17570, 0.03979, 0.03429, 0.05228, 0.04709, 0.03465]
TIMM += [0.05300, 0.06447, 0.07666, 0.07687, 0.05085, 0.04590, 0.12963, 0.15844]


def method(**changes):
    return InceptionAdaBoost(**CONFIG["params"] | CONFIG["budgets"]["smoke"] | changes)


def test_the_network_gives_the_features_that_timm_gives(imagenet_weights):
    picture = torch.sin(torch.arange(3 * 139 * 139, dtype=torch.float64) * 0.37).float().reshape(1, 3, 139, 139)
    with torch.no_grad():
        np.testing.assert_allclose(pretrained().eval()(picture).reshape(16, 128).mean(1), TIMM, atol=1e-4)


def test_without_the_real_weights_it_refuses(tmp_path, monkeypatch):
    monkeypatch.setenv("ECGREPRO_WEIGHTS", str(tmp_path))
    with pytest.raises(UserError, match=f"no ImageNet weights at {tmp_path}"):
        pretrained()
    with pytest.raises(UserError, match="no ImageNet weights at elsewhere"):
        pretrained("elsewhere")
    save_file({"Conv2d_1a_3x3.conv.weight": torch.zeros(32, 3, 3, 3)}, tmp_path / "model.safetensors")
    with pytest.raises(UserError, match="does not hold"):
        pretrained()
    (tmp_path / "model.safetensors").write_text("cut short")
    with pytest.raises(UserError, match="does not hold"):
        pretrained()


def test_a_failed_download_says_how_to_go_on(monkeypatch):
    def offline(*_, **__):
        raise ConnectionError

    monkeypatch.delenv("ECGREPRO_WEIGHTS", raising=False)
    monkeypatch.setattr("ecgrepro_methods.inception_adaboost.weights.hf_hub_download", offline)
    with pytest.raises(UserError, match=r"Could not download.*ECGREPRO_WEIGHTS"):
        pretrained()


@pytest.mark.parametrize(("size", "pen"), [(96, 1), (256, 2)])
def test_the_picture_is_the_one_that_matplotlib_draws(size, pen):
    clock = np.linspace(0, 1, 256)
    beat = np.exp(-(((clock - 0.4) / 0.02) ** 2)) - 0.3 * np.exp(-(((clock - 0.7) / 0.08) ** 2))
    canvas = FigureCanvasAgg(Figure((size / 72, size / 72), dpi=72))
    axes = canvas.figure.add_axes((0, 0, 1, 1))
    axes.plot(clock, beat, "k", linewidth=pen)
    axes.margins(0, 0.05 / 0.9)
    axes.axis("off")
    canvas.draw()
    expected, drawn = np.asarray(canvas.buffer_rgba())[..., 0] / 255, draw(torch.tensor(beat)[None], size)[0].numpy()

    assert (drawn.min(), drawn.max()) == (0, 1)
    assert np.corrcoef(drawn.ravel(), expected.ravel())[0, 1] > 0.85
    assert (drawn[expected < 0.5] < 0.5).mean() > 0.98


def test_a_flat_beat_is_a_level_line_and_units_do_not_matter():
    assert np.flatnonzero(draw(torch.zeros(1, 256), 256)[0].mean(dim=1) < 1).tolist() == [127, 128]
    beats = torch.randn(3, 256, dtype=torch.float64)
    torch.testing.assert_close(draw(beats, 96), draw(7 * beats + 2, 96))


def labelled(count, fs, seed):
    labels = 2 * np.random.default_rng(seed).integers(2, size=count)
    times, clock = 1 + 2.0 * np.arange(count), np.arange(2 * fs * count)[:, None] / fs
    lead = ((1 - labels) * np.exp(-(((clock - times) / 0.03) ** 2))).sum(axis=1)
    return Examples.of("beat", [Recording(lead, fs, ("II",), times * fs)]), labels


def test_it_learns_beats_and_both_heads_answer(imagenet_weights):
    model, context = method(tuning_beats=32, batch_size=16), Context(("up", "absent", "down"), lambda _: [])
    model.fit(*labelled(48, 360, seed=0), context)
    examples, labels = labelled(16, 128, seed=1)
    boosted = pickle.loads(pickle.dumps(model)).predict_proba(examples)

    assert np.mean(boosted.argmax(axis=1) == labels) > 0.85
    native = has_bfloat16(torch.device("cpu"))
    assert context.notes == {"bfloat16": native, "tuning_beats": 32, "boosting_beats": 48, "misfits_dropped": 0}
    assert not torch.equal(model.network[1][0].conv.weight, pretrained()[0].conv.weight)
    model.head = "softmax"
    np.testing.assert_allclose(model.predict_proba(examples).sum(axis=1), 1)
    assert not np.allclose(model.predict_proba(examples), boosted)


def test_the_trees_are_spared_the_beats_that_the_network_gets_wrong():
    truth = np.arange(300) % 3
    features, labels = np.eye(3, dtype=np.float32)[truth], np.where(np.arange(300) < 10, (truth + 1) % 3, truth)
    model, context = method(drop_misfits=True), Context(("a", "b", "c"), lambda _: [])
    model.network = torch.nn.Sequential(torch.nn.Linear(3, 3, bias=False))
    torch.nn.init.eye_(model.network[0].weight)
    model._boost(features, labels, context)

    assert context.notes == {"boosting_beats": 290, "misfits_dropped": 10}
    assert model.trees.predict_proba(features).argmax(axis=1).tolist() == truth.tolist()


@pytest.mark.parametrize("wrong", [{"size": 64}, {"head": "forest"}])
def test_bad_settings_are_named(wrong):
    with pytest.raises(UserError, match=next(iter(wrong))):
        method(**wrong)
