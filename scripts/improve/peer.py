"""Runs gepa for measure.js, which makes every call and scores every answer.

Each line on the standard output is a question in JSON, and the next line of input is its answer.
"""

import json
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import gepa
from gepa.adapters.default_adapter.default_adapter import EvaluationResult

# gepa prints its progress, which must not pass for a question.
questions, sys.stdout = sys.stdout, sys.stderr


def ask(kind: str, **about: object) -> Any:
    print(json.dumps({"kind": kind, **about}), file=questions, flush=True)
    return json.loads(sys.stdin.readline())


def act(messages: Sequence[Mapping[str, str]]) -> str:
    return str(ask("act", system=messages[0]["content"], text=messages[1]["content"]))


def evaluate(case: Mapping[str, str], answer: str) -> EvaluationResult:
    return EvaluationResult(**ask("score", text=case["input"], answer=answer))


task = ask("task")
result = gepa.optimize(
    seed_candidate={"system": task["system"]},
    trainset=[{"input": text} for text in task["learn"]],
    valset=[{"input": text} for text in task["choose"]],
    task_lm=act,
    reflection_lm=lambda prompt: ask("propose", prompt=prompt),
    evaluator=evaluate,
    # Its own budget leaves out the proposer's calls.
    stop_callbacks=lambda _state: ask("spent"),
    cache_evaluation=True,
)
ask("done", system=result.best_candidate["system"])
