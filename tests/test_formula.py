import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import homolog
from homolog.formula import CATEGORICAL, NUMERIC

WORKED_EXAMPLES = [
    ("legal", "support", 0.8296, (0.9987, 0.75, 0.2857)),
    ("legal", "devops", 0.5845, (0.9742, 0, 0)),
    ("support", "devops", 0.5877, (0.9795, 0, 0)),
]


@st.composite
def valid_fingerprints(draw):
    parts = {"genome": {"agent_topology": draw(st.lists(st.sampled_from("abcdef")))}, "score": {}}
    zero = draw(st.integers(0, 9)) == 0
    for field, (part, top) in NUMERIC.items():
        parts[part][field] = 0 if zero else draw(st.floats(0, min(top, 100)))
    for field, part in CATEGORICAL.items():
        parts[part][field] = draw(st.sampled_from("xy"))
    return parts


weights = st.tuples(*[st.integers(0, 20)] * 3).filter(any)


@pytest.mark.parametrize(("a", "b", "overall", "components"), WORKED_EXAMPLES)
def test_worked_examples_through_library_and_command(
    fingerprints, make_harness, cli, a, b, overall, components
):
    result = homolog.similarity(fingerprints[a], fingerprints[b])
    folder = make_harness({"a.json": fingerprints[a], "b.json": fingerprints[b]})
    printed = cli("similarity", folder / "a.json", folder / "b.json", "--format", "json").json

    assert (result.overall, result.components, result.degraded) == (overall, components, False)
    assert (printed["overall"], tuple(printed["components"].values())) == (overall, components)
    assert printed["content"] is None


@pytest.mark.parametrize(
    ("usd", "band"),
    [(0, 0), (0.001, 0), (0.005, 0.1747), (0.048, 0.4203), (0.11, 0.5103), (1, 0.75), (5, 0.9247), (99, 1)],
)
def test_cost_band(usd, band):
    assert round(homolog.normalize_cost(usd), 4) == band


@pytest.mark.parametrize(
    ("overall", "verdict"),
    [
        (0.94996, "near-identical"),
        (0.9499, "minor-drift"),
        (0.85, "minor-drift"),
        (0.8499, "moderate-drift"),
        (0.5, "moderate-drift"),
        (0.4999, "major-drift"),
    ],
)
def test_verdict_follows_the_reported_figure(overall, verdict):
    assert homolog.verdict_for(overall) == verdict


@given(valid_fingerprints(), weights)
def test_a_fingerprint_matches_itself_exactly(fingerprint, weights):
    assert homolog.similarity(fingerprint, fingerprint, weights=weights).overall == 1


@given(valid_fingerprints(), valid_fingerprints(), weights)
def test_score_is_symmetric_in_range_and_explained_by_its_losses(a, b, weights):
    forth, back = homolog.similarity(a, b, weights=weights), homolog.similarity(b, a, weights=weights)
    losses = [dimension.loss for dimension in forth.per_dimension.values()]

    assert forth.overall == back.overall
    assert 0 <= forth.overall <= 1
    assert len(losses) == 14
    assert min(losses) >= 0
    assert sum(losses) == pytest.approx(1 - forth.overall, abs=1e-9)


def test_contribution_is_signed(fingerprints):
    found = homolog.similarity(fingerprints["legal"], fingerprints["support"]).per_dimension

    assert found["categorical.archetype"][2:] == (0, 0.0625)
    assert found["categorical.template"][2:] == (0.0625, -0.0625)


@pytest.mark.parametrize(
    ("part", "field", "value"),
    [
        ("score", "harnessFit", "NaN"),
        ("score", "harnessFit", 9000),
        ("score", "harnessFit", 10**400),
        ("score", "toolSafety", True),
        ("score", "estCostPerRunUsd", -1),
        ("score", "estCostPerRunUsd", math.inf),
        ("score", "archetype", None),
        ("genome", "risk_score", "0,45"),
        ("genome", "agent_topology", 3),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_value_degrades_the_result_and_passes_no_gate(fingerprints, part, field, value):
    broken = fingerprints["legal"]
    broken[part][field] = value

    result = homolog.similarity(broken, fingerprints["support"])

    assert result.degraded
    assert [field in warning for warning in result.warnings] == [True]
    with pytest.raises(homolog.HomologError, match=field):
        homolog.similarity(broken, fingerprints["support"], alert_below=0)


def test_numbers_typed_as_strings_are_numbers(fingerprints):
    typed = {
        part: {key: str(value) if key in NUMERIC else value for key, value in fields.items()}
        for part, fields in fingerprints["legal"].items()
    }
    assert homolog.similarity(typed, fingerprints["support"]).overall == 0.8296


def test_weights_are_scaled(fingerprints):
    result = homolog.similarity(fingerprints["legal"], fingerprints["support"], weights="0,3,0")
    assert (result.overall, result.weights) == (0.75, (0, 1, 0))


@pytest.mark.parametrize("weights", ["1,2", "0,0,0", "-1,1,1", "nan,1,1", "1,nan,1", "inf,1,1", "a,b,c"])
def test_bad_weights_are_refused(fingerprints, weights):
    with pytest.raises(homolog.HomologError, match=r"^weights takes"):
        homolog.similarity(fingerprints["legal"], fingerprints["legal"], weights=weights)
