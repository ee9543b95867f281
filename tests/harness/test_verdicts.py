import csv
import io
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from ecgrepro.claims import evidence
from ecgrepro.claims.card import Card, Citation, Claim, card_of, read_card
from ecgrepro.claims.judgements import cards_of, judge_entry, judgements, paper_rows
from ecgrepro.claims.paper_comparisons import comparison_judgements
from ecgrepro.claims.verdicts import judge
from ecgrepro.config import catalog, paths
from ecgrepro.errors import UserError
from ecgrepro.evaluation import leaderboard
from ecgrepro.report import overview
from ecgrepro.report.claim_tables import full_reason
from ecgrepro.report.exports import claims_csv
from ecgrepro.report.terminal import print_row
from ecgrepro.results.format import TrainingScore
from ecgrepro.results.ranking import best
from ecgrepro.results.result_index import ResultIndex
from ecgrepro.results.store import StoredResult, read_results
from fabricate import counts, on_other_data, result

CLAIM = Claim("accuracy", 0.99, digits=4)
LOW = Claim("sensitivity", 0.76, label="S", digits=3)
SHORT = "falls short under our assumptions"


def index_of(*results, yours=()):
    return ResultIndex([*map(StoredResult, results), *(StoredResult(each, yours=True) for each in yours)])


def judged_claims(index, name):
    return judgements(index, name, cards_of(index)[name])


def headline(name, *results):
    made = index_of(*results)
    return judged_claims(made, name)[0]


def compared(name, says, *results):
    made = index_of(*results)
    return next(
        each for each in comparison_judgements(made, name, cards_of(made)[name]) if says in each.comparison.says
    )


def variant(method, name, error, seed=0, **changes):
    return result(method, error, "paper", seed, standing="variant", variant=name, **changes)


@pytest.mark.parametrize(
    ("claim", "value", "upper", "meets_paper", "verdict"),
    [
        (CLAIM, 1.0, 1.0, True, "reproduced"),
        (CLAIM, 0.98744, 0.988, False, "reproduced"),  # 1.25 times an error of 1.005%.
        (CLAIM, 0.98743, 0.988, True, "close"),
        (CLAIM, 0.9799, 0.98, True, "close"),
        (CLAIM, 0.9798, 0.98, True, SHORT),
        (CLAIM, 0.9798, 0.99, True, "inconclusive"),
        (CLAIM, 0.9798, 0.98, False, "inconclusive"),
        (LOW, 0.7295, 0.74, True, "reproduced"),
        (LOW, 0.729, 0.74, True, "close"),
        (LOW, 0.7095, 0.72, True, "close"),
        (LOW, 0.709, 0.72, True, SHORT),
        (Claim("f1", 1.0, label="V", digits=2), 0.994, 0.995, True, "reproduced"),
        (Claim("accuracy", 0.9966), 0.9875, 0.989, True, SHORT),
        (CLAIM, None, None, True, "inconclusive"),
    ],
)
def test_the_rule(claim, value, upper, meets_paper, verdict):
    assert judge(claim, value, upper and (0, upper), meets_paper)[0] == verdict


def test_every_claim_of_every_paper_gets_a_verdict_a_reason_and_a_command():
    empty = index_of()
    cards = cards_of(empty)
    assert len(cards) >= 8
    for name, card in cards.items():
        subject, judged = empty.subjects[name], judgements(empty, name, card)
        assert len(judged) == len(card.claims)
        assert {each.verdict for each in judged} <= {"not run", "not comparable"}
        assert all(each.figure == (None, None) and each.reason.endswith(".") for each in judged)
        assert all(f"method={subject.name} " in each.command for each in judged)
        named = {each.variant for each in card.claims} | {v for c in card.comparisons for v in (c.better, c.worse)}
        assert named <= {None, *subject.spec.variants}
        assert card.states_sizes or "paper" not in subject.spec.budgets


def planned_results(run, card):
    """Made-up results where the run would put real ones."""
    made = result(run.method, 0.02, seed=run.seed, dataset=run.dataset, budget=run.budget, protocol="patient")
    made = replace(made, variant=run.variant or "", standing="variant" if run.variant else "headline")
    if run.protocol == "paper":
        split = card.protocols_on(run.dataset)[0].canonical(catalog.dataset(run.dataset).default_labels)
        made = replace(made, protocol="paper", task_details=replace(made.task_details, paper_split=split))
        made = replace(made, training=TrainingScore(made.confusion))
    return made


def test_the_leaderboard_leaves_no_claim_unrun_but_for_lack_of_data():
    cards = cards_of(index_of())
    runs = [run for run in leaderboard.entries(["verdicts", "comparisons"], gpu=False) if run.method in cards]
    made = index_of(*(planned_results(run, cards[run.method]) for run in runs))
    rows = list(csv.DictReader(io.StringIO(claims_csv(made, cards))))
    unrun = [row for row in rows if row["verdict"] == "not run"]
    assert {row["dataset"] for row in unrun} == {"heartbeat_csv"}
    assert all(row["reason"].startswith("We lack the data") for row in unrun)
    assert {row["seeds"] for row in rows if row["verdict"] not in ("not run", "not comparable")} == {"3"}
    assert all(row["reason"] for row in rows)


def test_the_papers_sizes_count_before_seeds_and_an_assumed_split_is_named_before_its_leak():
    name = "inception_adaboost"
    small = [result(name, 0.1, "paper", seed, meets_paper=False, finished="2027") for seed in range(3)]
    judged = headline(name, *small)
    assert judged.verdict == "inconclusive" and "smaller size" in judged.reason and "3 seeds" in judged.reason
    judged = headline(name, result(name, 0.06, "paper", budget="paper"), *small)
    assert judged.verdict == SHORT and "one seed" in judged.reason
    assert full_reason(judged).endswith(
        "The split is our assumption; on it, all the test patients are also trained on."
    )
    assert "On the paper's split" in full_reason(headline("de_chazal", result("de_chazal", 0.1, "paper")))


def test_no_budget_is_below_a_paper_that_states_no_sizes():
    judged = headline("resnet", result("resnet", 0.1, "paper", meets_paper=False))
    assert judged.verdict == SHORT and "states no sizes" in judged.reason


def test_a_claim_is_set_beside_the_same_average_and_mix():
    matrices = counts(0)
    matrices[:, 3, 0], matrices[:, 3, 3] = 5, 5  # Half of the F beats are missed.
    matrices[:, 0, 0], matrices[:, 0, 1] = 895, 5
    made = index_of(*(result(name, protocol="paper", matrices=matrices) for name in ("resnet", "inception_adaboost")))
    precision = next(each for each in judged_claims(made, "resnet") if each.claim.metric == "ppv")
    assert precision.figure[0] == pytest.approx(0.9 * 895 / 900 + 0.04 * 40 / 45 + 0.06)
    assert precision.verdict == "reproduced"
    balanced = judged_claims(made, "inception_adaboost")[0]
    assert balanced.figure[0] == pytest.approx((895 / 900 + 1 + 1 + 0.5) / 4)
    assert balanced.verdict == SHORT

    card, entry = Card(Citation("A paper")), made.of("resnet")[0]
    assert judge_entry("resnet", card, Claim("ppv", 0.9904, average="macro"), entry).verdict == SHORT
    assert judge_entry("resnet", card, Claim("ppv", 0.9904), entry).verdict == "inconclusive"


def test_wavenets_headline_has_one_reading_and_needs_our_training_figure():
    def verdicts(*results):
        judged = judged_claims(index_of(*results), "wavenet")
        return [each for each in judged if each.claim.value == 0.9966 and not each.claim.dataset]

    tested = result("wavenet", 0.0125, "paper", budget="paper")
    assert [(each.verdict, each.figure[0]) for each in verdicts(tested)] == [("not run", None)] * 2
    assert "without scoring its training set" in verdicts(tested)[0].reason
    trained = result("wavenet", 0.0125, "paper", training=TrainingScore((np.eye(5, dtype=int) * 200).tolist()))
    assert [(each.verdict, each.figure[0]) for each in verdicts(tested, trained)] == [("reproduced", 1)] * 2
    made = index_of(trained)
    (row,) = overview.table(made, [each for each in paper_rows(made, cards_of(made)) if each.paper]).rows
    assert "training" in row[1].note and row[2].text == "100.00%"
    assert f"in test {trained.metrics.accuracy:.2%}" in row[2].note


def test_a_claim_that_cannot_be_compared_gives_its_own_reason():
    for judged in judged_claims(index_of(result("hnn", 0.01, "paper")), "hnn"):
        assert judged.verdict == "not comparable" and judged.difference is None
        assert "classes" in full_reason(judged) and "trained on" not in full_reason(judged)


def test_what_the_label_files_explain_is_not_called_reproduced(data_dir, tmp_path, monkeypatch):
    def verdicts():
        return [each.verdict for each in judgements(made, name, card)[:5]]

    name, pattern = "multilayer_adaboost", "multilayer_adaboost-cinc2017-paper-standard-*"
    made = ResultIndex(read_results(paths.PUBLISHED, yours=True, pattern=pattern)[0])
    card = cards_of(made)[name]
    monkeypatch.setattr(paths, "PUBLISHED", tmp_path)
    monkeypatch.setenv("ECGREPRO_DATA", str(data_dir))
    assert "explained without a model" not in verdicts()
    evidence.keep(made, {name: card}, tmp_path)
    assert verdicts() == ["explained without a model"] * 5
    assert judgements(made, name, card)[0].figure[0] == pytest.approx(0.96, abs=0.02)


@pytest.mark.parametrize(
    ("errors", "verdict"),
    [
        ((0.06, 0.06, 0.06), "holds"),
        ((0.02, 0.02, 0.02), "reversed"),
        ((0.04, 0.04, 0.04), "no clear difference"),
        ((0.03, 0.06, 0.09), "no clear difference"),
    ],
)
def test_a_comparison_is_between_its_own_two_sides_over_seeds(errors, verdict):
    results = [result("hnn", 0.001, "paper", seed) for seed in range(3)]
    results += [variant("hnn", "unfused", 0.04, seed) for seed in range(3)]
    results += [variant("hnn", "gsnn", error, seed) for seed, error in enumerate(errors)]
    judged = compared("hnn", "beats GSNN in accuracy", *results)
    assert judged.verdict == verdict and "3 seeds" in judged.reason and "provisional" not in judged.reason
    assert judged.values == pytest.approx((0.96, 1 - np.mean(errors)), abs=0.01)


def test_a_comparison_pairs_only_like_with_like():
    own = [result("resnet", 0.01, "paper", seed) for seed in range(3)]
    judged = compared("resnet", "ELU", *own, variant("resnet", "elu", 0.05, 1))
    assert judged.verdict == "holds" and "one seed" in judged.reason and "provisional" in judged.reason
    elu = variant("resnet", "elu", 0.05, 1).metrics.accuracy
    assert judged.difference[0] == pytest.approx(own[1].metrics.accuracy - elu) and judged.values == (None, None)
    for change in ({"seed": 7}, {"budget": "paper"}, {"method_version": 99}):
        judged = compared("resnet", "ELU", *own, variant("resnet", "elu", 0.05, **change))
        assert judged.verdict == "not run" and judged.command.endswith("method.variant=elu")
    assert compared("wavenet", "beats ResNet", *own, result("wavenet", 0.05, "paper")).verdict == "reversed"


def test_a_published_paper_has_every_verdict_unless_we_lack_the_data():
    index = ResultIndex(read_results(paths.PUBLISHED)[0], plugins=False, unrun_methods=False)
    for name, card in cards_of(index).items():
        for judged in judgements(index, name, card):
            assert judged.verdict != "not run" or judged.reason.startswith("We lack the data"), (name, judged.claim)
        for judged in comparison_judgements(index, name, card):
            assert judged.verdict != "not run", (name, judged.comparison.says)


def test_a_comparison_needs_two_sides(tmp_path):
    (tmp_path / "paper.yaml").write_text("comparisons: [{says: It is better}]")
    with pytest.raises(UserError, match="needs two sides"):
        read_card(tmp_path / "paper.yaml")


def test_the_patient_wise_mean_says_that_it_is_over_the_papers_classes():
    made = ResultIndex(read_results(paths.PUBLISHED, pattern="cwt_cnn-mitbih-pa*")[0])
    (row,) = [each for each in paper_rows(made, cards_of(made)) if each.subject.name == "cwt_cnn"]
    entry = row.patient.entry
    assert row.patient.figure[0] == pytest.approx(np.mean([entry.value("f1", name) for name in "NSVF"]))
    assert "mean of the paper's four classes" in overview.table(made, [row]).rows[0][3].note


@pytest.mark.parametrize(
    "change",
    [
        {"budget": "smoke"},
        {"marks": ["subset"]},
        {"marks": ["development"]},
        {"standing": "self-reported"},
        {"standing": "variant", "variant": "elu"},
        {"card": "de_chazal"},
    ],
)
def test_only_the_headline_under_the_papers_own_protocol_is_judged(change):
    assert headline("resnet", result("resnet", 0.001, "paper", **change)).verdict == "not run"


def test_per_class_figures_variants_and_undefined_values():
    made = index_of(result("inception_adaboost", 0.001, "paper"), variant("wavenet", "elu", 0.3))
    by_name = {each.claim.name: each for each in judged_claims(made, "inception_adaboost")}
    assert by_name["F1 of S"].verdict == "reproduced"
    absent = by_name["sensitivity of Q"]
    assert (absent.figure, absent.difference, absent.verdict) == ((None, None), None, "inconclusive")
    run = [each for each in judged_claims(made, "wavenet") if each.entry]
    assert [(each.claim.variant, each.verdict) for each in run] == [("elu", SHORT)]


def test_seeds_are_averaged_and_the_newest_result_wins():
    seeds = [result("hnn", 0.1, seed=seed) for seed in range(3)]
    (entry,) = index_of(*seeds, yours=[replace(seeds[0], finished="2020")]).entries
    assert entry.value("score") == pytest.approx(sum(each.metrics.score for each in seeds) / 3)
    assert not entry.yours
    (entry,) = index_of(seeds[0], yours=[newer := result("hnn", 0.3, finished="2027")]).entries
    assert (entry.yours, entry.value("score")) == (True, pytest.approx(newer.metrics.score))
    changed = replace(seeds[1], finished="2027", config={"method": {"params": {"trees": 1}}})
    assert [each.result for each in best(index_of(seeds[0], changed).entries).seeds] == [changed]


def test_a_run_of_edited_code_is_not_averaged_with_the_published_seeds():
    published = [result("hnn", 0.1, seed=seed) for seed in (1, 2)]
    same = result("hnn", 0.3, finished="2027")
    edited = replace(same, digests=replace(same.digests, source="edited"))
    assert len(index_of(*published, yours=[same]).entries[0].seeds) == 3
    entries = index_of(*published, yours=[edited]).entries
    assert [[each.result for each in entry.seeds] for entry in entries] == [[edited], published]


def test_only_results_on_the_same_examples_are_ranked_together():
    elsewhere = on_other_data(result("majority", 0.9))
    apart = [result("resnet", marks=[mark]) for mark in ("synthetic", "development", "subset")]
    apart += [result("resnet", standing=standing) for standing in ("tuned", "variant", "self-reported")]
    made = index_of(result("hnn"), result("nearest_neighbor", 0.3), elsewhere, result("resnet", budget="smoke"), *apart)
    boards = [[entry.subject for entry in board.entries] for board in made.boards]
    assert boards == [["hnn", "nearest_neighbor"], ["majority"]]
    patient = next(row.patient for row in paper_rows(made, cards_of(made)) if row.subject.name == "hnn")
    assert list(patient.floors) == ["nearest_neighbor"]
    assert made.against_floors(patient.entry) == {"nearest_neighbor": "beats"}


def test_the_terminal_gives_the_verdict_and_the_score_without_232(capsys):
    patient, card = result("resnet"), card_of(catalog.method("resnet"))
    print_row([patient, result("resnet", 0.001, "paper")], card, Path("runs"))
    out = " ".join(capsys.readouterr().out.split())
    rest = result("resnet", matrices=patient.counts[:-1])  # Record 232 is the last.
    assert f"score without record 232 {rest.metrics.score:.3f}" in out
    assert "Verdict: reproduced. Our accuracy is" in out
    assert "The split is our assumption; on it, all the test patients are also trained on." in out
    assert "claimed 1.49%" in out
    print_row([result("resnet", 0.001, "paper", budget="smoke")], card, Path("runs"))
    assert "No verdict on a smoke run." in capsys.readouterr().out
