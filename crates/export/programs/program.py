"""All that a Python program can hold. `src/program/library.rs` says how it is cut down."""

import json
import math
import os
import re
import sys
import textwrap
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import jinja2.sandbox
import jsonschema
import regex
from openai import OpenAI

Json = dict[str, Any]

client = OpenAI()

MODEL = os.environ.get("OPENAI_MODEL", "")

MAX_TRIALS = 3

MAX_LESSONS = 3

PLATEAU = 2


@dataclass
class Check:
    type: str
    value: Any = None
    threshold: float = -1  # below 0 if there is none
    weight: float = 1
    hidden: bool = False
    reveal: bool = True

    @property
    def negated(self) -> bool:
        return self.type.startswith("not-")


@dataclass
class Verdict:
    failures: list[str]
    score: float
    # if:reviews
    review: Json | None = None
    # end


@dataclass
class Trial:
    answer: str | None  # None if the reply was cut off
    verdicts: list[Verdict]
    score: float = 0

    @property
    def failures(self) -> list[str]:
        return [failure for verdict in self.verdicts for failure in verdict.failures]


def chat(variables: Json) -> list[Any]:
    return [{"role": "user", "content": as_text(variables)}]


def actor_prompt(variables: Json, parts: Json) -> str:
    return paragraphs(as_text(variables), as_text(parts))


def reflector_prompt(variables: Json, parts: Json) -> str:
    return paragraphs(as_text(variables), as_text(parts))


def summary_prompt(variables: Json, parts: Json) -> str:
    return paragraphs(as_text(variables), as_text(parts))


def judge_prompt(variables: Json, parts: Json) -> str:
    return paragraphs(as_text(variables), as_text(parts))


def ask_actor(messages: list[Any]) -> str | None:
    return text_of(client.chat.completions.create(model=MODEL, messages=messages))


def ask_reflector(messages: list[Any]) -> str | None:
    return ask_actor(messages)


def ask_judge(messages: list[Any], **more: Any) -> str | None:
    return ask_actor(messages)


def checks_for(variables: Json) -> list[Check]:
    return []


def hidden_checks_for(variables: Json) -> list[Check]:
    return []


def respond(variables: Json) -> str | None:
    """The model's answer, or None if it was cut off."""
    # if:!framed
    return ask_actor(chat(variables))
    # end
    # if:framed
    reply = ask_actor(briefing(variables, {}))
    # if:reasons
    return reply and split_reasoning(reply)[1]
    # end
    # if:!reasons
    return reply
    # end
    # end


def solve(variables: Json, more: list[Check] | None = None) -> Trial:
    """Tries until an answer passes, and gives the best trial. Hidden checks have no part in it."""
    checks = [check for check in checks_for(variables) + (more or []) if not check.hidden]
    trials: list[Trial] = []
    # if:reflects
    lessons: list[str] = []
    # end
    while True:
        # if:afresh
        reply = ask_actor(briefing(variables, {}))
        # end
        # if:!afresh
        parts = history(trials)
        # if:reflects
        if lessons:
            # if:!summarises
            parts["lessons"] = bullets(lessons)
            # end
            # if:summarises
            parts["lessons"] = lessons[0]
            # end
        # end
        reply = ask_actor(briefing(variables, parts))
        # end
        # if:reasons
        thoughts, answer = split_reasoning(reply or "")
        trial = grade(reply and answer, checks, variables)
        # end
        # if:!reasons
        trial = grade(reply, checks, variables)
        # end
        trials.append(trial)
        # if:blind
        if len(trials) == MAX_TRIALS:
            return trial
        # end
        # if:!blind
        if has_passed(trial) or len(trials) == MAX_TRIALS:
            return best_of(trials)
        # if:plateau
        if is_stuck(trials):
            return best_of(trials)
        # end
        # end
        # if:reflects
        if trial.answer is None:
            continue
        parts = {"task": whole_task(variables), "attempt": trial.answer}
        # if:reasons
        parts["attempt"] = paragraphs(thoughts, trial.answer)
        # end
        # if:!blind
        parts["failures"] = bullets(trial.failures)
        # end
        lesson = reflect(reflector_prompt(variables, parts))
        # if:!summarises
        lessons = [*(old for old in lessons if old != lesson), lesson][-MAX_LESSONS:]
        # end
        # if:summarises
        parts = {"lessons": lessons[0]} if lessons else {}
        parts |= {"lesson": lesson, "size": MAX_LESSONS}
        lessons = [reflect(summary_prompt(variables, parts))]
        # end
        # end


def history(trials: list[Trial]) -> Json:
    """What the next attempt is told of those before it."""
    parts: Json = {}
    # if:looks-back
    if checked := [trial for trial in trials if trial.answer is not None]:
        # if:backtracks
        parent = best_of(checked)
        # end
        # if:!backtracks
        parent = checked[-1]
        # end
        parts["attempt"] = parent.answer
        # if:says-failed
        parts["notice"] = "prompt.failed"
        # end
        # if:revises
        parts["notice"] = "prompt.revise"
        # end
        # if:tells-actor
        # if:!reviews
        parts["failures"] = bullets(parent.failures)
        # end
        # if:reviews
        reviews = [verdict.review for verdict in parent.verdicts if verdict.review]
        others = [line for it in parent.verdicts if not it.review for line in it.failures]
        parts["failures"] = bullets(others)
        parts["feedback"] = "\n".join(it["feedback"] for it in reviews if it["feedback"])
        weaknesses = [line for it in reviews for line in it["weaknesses"]]
        parts["weaknesses"] = bullets(weaknesses or [line for it in reviews for line in it["low"]])
        parts = {name: part for name, part in parts.items() if part}
        # end
        # end
    # end
    if trials and trials[-1].answer is None:
        notices = [parts.get("notice"), "prompt.cut-off"]
        parts["notice"] = " ".join(filter(None, notices))
    return parts


def briefing(variables: Json, parts: Json) -> list[Any]:
    """The actor's messages, with `parts` around the task."""
    messages = chat(variables)
    # if:reasons
    parts = {**parts, "format": "prompt.chain-of-thought"}
    # end
    # if:converses
    if messages[-1]["role"] != "user" or "name" in messages[-1]:
        more = actor_prompt(variables, parts)
        return [*messages, {"role": "user", "content": more}] if more else messages
    # end
    parts = {**parts, "task": messages.pop()["content"]}
    return [*messages, {"role": "user", "content": actor_prompt(variables, parts)}]


def whole_task(variables: Json) -> str:
    """All that the actor was told, for a role that looks back on its answer."""
    messages = chat(variables)
    task: str = messages.pop()["content"]
    # if:system
    system = messages.pop(0)["content"] if messages and messages[0]["role"] == "system" else ""
    # end
    # if:transcript
    speakers = {
        "system": "turns.line.system",
        "user": "turns.line.user",
        "assistant": "turns.line.assistant",
    }
    if lines := [say(speakers[turn["role"]], text=turn["content"]) for turn in messages]:
        task = say("turns.transcript", turns="\n".join(lines), prompt=task)
    # end
    # if:system
    task = paragraphs(system, task)
    # end
    return task


def reflect(prompt: str) -> str:
    """Half a lesson could mislead, so one that was cut off is asked for once more."""
    for _ in range(2):
        if lesson := (ask_reflector([{"role": "user", "content": prompt}]) or "").strip():
            return lesson
    raise RuntimeError("The reflector gave no whole lesson.")


def best_of(trials: list[Trial]) -> Trial:
    """Passing before failing, then by score, then the latest."""
    ranks = [(it.answer is not None, has_passed(it), round(it.score, 9)) for it in trials]
    return trials[max(range(len(trials)), key=lambda at: (ranks[at], at))]


def has_passed(trial: Trial) -> bool:
    return trial.answer is not None and not trial.failures


def is_stuck(trials: list[Trial]) -> bool:
    """Whether none of the last trials beat the best score before it."""
    scores = [trial.score for trial in trials]
    gains = [score - max(scores[:at]) for at, score in enumerate(scores) if at]
    return len(gains) >= PLATEAU and max(gains[-PLATEAU:]) <= 0.01 + 1e-9


def grade(answer: str | None, checks: list[Check], variables: Json) -> Trial:
    if answer is None:
        return Trial(None, [])
    verdicts = []
    for check in checks:
        found = TESTS[check.type.removeprefix("not-")](answer, check, variables)
        verdict = found if isinstance(found, Verdict) else Verdict(found, float(not found))
        # if:withholds
        if verdict.failures and not check.reveal:
            verdict = Verdict(["check.unrevealed"], 0)
        # end
        verdicts.append(verdict)
    earned = sum(it.score * check.weight for it, check in zip(verdicts, checks, strict=True))
    return Trial(answer, verdicts, earned / (sum(check.weight for check in checks) or 1))


def text_of(completion: Any) -> str | None:
    """A reply without its reasoning, or None if it was cut off."""
    choice = completion.choices[0]
    if choice.finish_reason in ("length", "model_length", "max_tokens", "content_filter"):
        return None
    block = r"<(think|thinking|thought|reasoning)>.*?(?:</\1>|</think>|$)\s*"
    reasoning = rf"(?is)^\s*(?:{block})+|^.*?(?:\n</think>|</think>\n)\s*|^[\r\n]+"
    if reply := re.sub(reasoning, "", choice.message.content or ""):
        return reply
    raise RuntimeError("The model's reply is empty.")


def from_environment(name: str) -> str:
    """The SDK would fall back on OPENAI_API_KEY, and send that to the wrong server."""
    if value := os.environ.get(name):
        return value
    raise RuntimeError(f"Set {name}.")


def split_reasoning(reply: str) -> tuple[str, str]:
    """The thoughts before the last "Final answer:", and the answer after it."""
    labels = "labels.final-answer"
    marker = rf"[*_# ]*(?:{labels})[*_ ]*(?:[:：][*_]*(?=\s)|[:：]|(?=\r?\n))[ \t]*[\r\n]*"
    found = list(re.finditer(f"(?im)^{marker}", reply)) or list(re.finditer(f"(?i){marker}", reply))
    if not found:
        return "", reply
    answer = reply[found[-1].end() :].rstrip()
    answer = re.sub(r"^(\*\*|__|\*|`)([^*`]+)\1[.。]?$", r"\2", answer)
    # if:unboxes
    answer = re.sub(r"^\$*\\boxed\{(?:\\text\{(.*)\}|(.*))\}\$*\.?$", r"\1\2", answer)
    # end
    return reply[: found[-1].start()].strip(), answer


def as_text(value: Any) -> str:
    """Text as it is, None as nothing, and anything else as JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=list)


def value_at(variables: Json, path: str) -> Any:
    """The variable of that name, or the value at a path such as order.items.0.name."""
    names = [name for name in variables if f"{path}.".startswith(f"{name}.")]
    name = max(names, key=len, default=path)
    value = variables[name]
    for step in path[len(name) :].split(".")[1:]:
        value = as_data(value)
        if isinstance(value, dict):
            value = value[step]
        else:
            value = len(value) if step == "length" else value[int(step)]
    return value


def system_first(own: list[Json], case: list[Json]) -> list[Json]:
    """Many servers read only a first system message, so the case's opens, with the rules."""
    if len(case) < 2 or case[0]["role"] != "system" or not case[0]["content"]:
        return own + case
    rules = [turn["content"] for turn in own if turn["role"] == "system"]
    opening = {"role": "system", "content": "\n\n".join([case[0]["content"], *rules])}
    return [opening, *(turn for turn in own if turn["role"] != "system"), *case[1:]]


def as_turns(value: Any) -> list[Json]:
    """A list of chat messages is sent as turns, and anything else as one turn of the user's."""
    is_list = isinstance(value, list) and len(value) > 0
    if not is_list or not all(isinstance(it, dict) and "role" in it for it in value):
        return [{"role": "user", "content": as_text(value).rstrip()}]
    turns = []
    for turn in value:
        parts = turn["content"] if isinstance(turn["content"], list) else [turn["content"]]
        content = "\n".join(as_text(it["text"] if isinstance(it, dict) else it) for it in parts)
        role = "system" if turn["role"] == "developer" else turn["role"]
        name = {"name": turn["name"]} if turn.get("name") else {}
        turns.append({"role": role, "content": content, **name})
    return turns


def paragraphs(*texts: str | bool) -> str:
    joined = ""
    for paragraph in texts:
        if isinstance(paragraph, str):
            joined += ("\n\n" if joined else "") + paragraph
    return joined


def bullets(lines: list[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


class Missing(jinja2.Undefined):
    """A variable that the case lacks can be tested, but not printed or looped over."""

    __str__ = __iter__ = jinja2.Undefined._fail_with_undefined_error


def render(template: str, variables: Json) -> str:
    def lookup(path: str) -> Any:
        try:
            return value_at(variables, path)
        except (LookupError, TypeError, ValueError):
            return Missing(name=path)

    jinja = jinja2.sandbox.SandboxedEnvironment(undefined=Missing, finalize=printed)
    jinja.getattr = jinja.getitem  # order.items is a field, not a method of dict
    jinja.filters.update(FILTERS)
    return str(jinja.from_string(template).render({**variables, "lookup": lookup}))


def printed(value: Any) -> str:
    return str(value) if isinstance(value, jinja2.Undefined) else as_text(value)


def as_data(value: Any) -> Any:
    """The list or object that a spreadsheet's text spells, or else the value."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        try:
            return json.loads(value)
        except ValueError:
            return value
    return [] if value is None else value


def as_list(value: Any) -> list[Any]:
    value = as_data(value)
    if isinstance(value, str) and value.strip():
        raise ValueError(f"This text is not a list: {value}")
    return [] if isinstance(value, str) else list(value)


def as_pairs(value: Any) -> list[Any]:
    value = as_data(value)
    return list(value.items()) if isinstance(value, dict) else as_list(value)


def as_value(value: Any) -> Any:
    """The number or flag that a spreadsheet's text spells, or else the value."""
    word = value.strip().lower() if isinstance(value, str) else ""
    if re.fullmatch(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?", word):
        return int(word) if word.lstrip("+-").isdigit() else float(word)
    return {"true": True, "false": False}.get(word, value)


def as_flag(value: Any) -> Any:
    return value if as_value(value) and as_data(value) else False


def size_of(value: Any) -> Any:
    value = as_data(value)
    return value["length"] if isinstance(value, dict) else len(value)


def to_json(value: Any, indent: int | None = None) -> str:
    separators = (",", ": " if indent else ":")
    return json.dumps(value, ensure_ascii=False, indent=indent or None, separators=separators)


def join_texts(items: Any, between: Any = "", attribute: str | None = None) -> str:
    if isinstance(between, list):  # as in ", ".join(items)
        items, between = between, items
    return str(between).join(printed(it[attribute] if attribute else it) for it in as_list(items))


def cut_short(value: str, length: int = 255, cuts_words: bool = False, end: str = "...") -> str:
    if len(value) <= length:
        return value
    gap = -1 if cuts_words else value.rfind(" ", 0, length + 1)
    return value[: length if gap < 0 else gap] + end


def split_text(value: str, separator: str | None = None) -> list[str]:
    return value.split(separator)


def count_spaced(value: str) -> int:
    return len(value.split())


FILTERS: dict[str, Callable[..., Any]] = {}


def say(wording: str, **values: Any) -> str:
    """A wording with a bar in it has the singular before that, and the plural after."""
    form = wording.split("|")[0 if values.get("count") == 1 else -1]
    return re.sub(r"\{(\w+)\}", lambda name: str(values[name[1]]), form)


def excerpt(value: str, limit: int) -> str:
    return value if len(value) <= limit else value[:limit] + "…"


def quote(value: str, limit: int = 60) -> str:
    short = excerpt(value, limit).replace("\n", r"\n").replace("\r", r"\r").replace("\t", r"\t")
    return f'"{short}"'


def series(wording: str, items: list[str]) -> str:
    return say(wording, rest=", ".join(items[:-1]), last=items[-1]) if items[1:] else items[0]


def composed(value: str) -> str:
    return unicodedata.normalize("NFC", value)


def folded(value: str, ignores_case: bool = True, sought: str = "") -> str:
    """With plain quotes, spaces and hyphens, but for those that `sought` has on purpose."""
    value = composed(value)
    marks = {"'": "‘’‚‛ʼ＇", '"': "“”„‟＂", "-": "‐‑‒–−﹣－"}
    marks[" "] = "\xa0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
    for plain, forms in marks.items():
        for form in forms:
            if plain in sought or form not in sought:
                value = value.replace(form, plain)
    return composed(value.replace("İ", "i").upper().casefold()) if ignores_case else value


def as_items(value: Any) -> list[str]:
    """A list, which may be written as JSON or with commas."""
    value = as_data(value)
    items = value if isinstance(value, list) else [it.strip() for it in as_text(value).split(",")]
    if texts := [as_text(item) for item in items if item != ""]:
        return texts
    raise ValueError("A check's list is empty.")


def check_contains(answer: str, check: Check, _: Json) -> list[str]:
    present: list[str] = []
    missing: list[str] = []
    for needle in check.value if isinstance(check.value, list) else [check.value]:
        if not needle:
            raise ValueError("Every answer contains the empty text.")
        sought, whole = (folded(it, "icontains" in check.type, needle) for it in (needle, answer))
        (present if sought in whole else missing).append(quote(needle, 200))
    wants_all = not check.type.endswith("-any")
    if (not missing if wants_all else bool(present)) != check.negated:
        return []
    if check.negated and wants_all and len(present) > 1:
        return [say("check.not.contains-all", needles=series("list.and", present))]
    if check.negated:
        return [say("check.not.contains", needle=needle) for needle in present]
    if not wants_all and len(missing) > 1:
        return [say("check.contains-any", needles=series("list.or", missing))]
    return [say("check.contains", needle=needle) for needle in missing]


def check_start(answer: str, check: Check, _: Json) -> list[str]:
    start = folded(check.value, False, check.value)
    if folded(answer, False, check.value).startswith(start) != check.negated:
        return []
    wording = "check.not.starts-with" if check.negated else "check.starts-with"
    return [say(wording, found=quote(answer[: len(start)]), wanted=quote(check.value, 200))]


def check_equals(answer: str, check: Check, _: Json) -> list[str]:
    answer, wanted = composed(answer), composed(as_text(check.value))
    is_equal = answer == wanted
    # if:equals-json
    if not isinstance(check.value, str):
        is_equal = any(is_same(check.value, value) for value in parsed(answer))
    # end
    if is_equal != check.negated:
        return []
    if check.negated:
        return [say("check.not.equals", found=quote(answer))]
    same = len(os.path.commonprefix([answer, wanted]))
    wording, start = ("check.equals", 0) if same < 30 else ("check.equals.from", same)
    found, wanted = quote(answer[start:]), quote(wanted[start:], 200)
    return [say(wording, position=same + 1, found=found, wanted=wanted)]


def is_same(one: Any, other: Any) -> bool:
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(is_same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(is_same, one, other))
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


def check_pattern(answer: str, check: Check, _: Json) -> list[str]:
    pattern = check.value["pattern"]
    # if:word-edges
    # A word also ends where Latin letters meet a script that is written without spaces.
    latin, unspaced = "[0-9A-Za-z_]", "[\u0e01-\u0e5b\u3005-\ud7a3\uf900-\ufad9\uff21-\uffdc]"
    edge = rf"\b|(?<={latin})(?={unspaced})|(?<={unspaced})(?={latin})"
    edges = {r"\b": f"(?:{edge})", r"\B": f"(?!{edge})"}
    pattern = re.sub(r"\\.", lambda escape: edges.get(escape[0], escape[0]), pattern)
    # end
    found = regex.search(pattern, composed(answer), timeout=2)
    if bool(found) != check.negated:
        return []
    written = excerpt(check.value.get("written", check.value["pattern"]), 200)
    if found and found[0]:
        return [say("check.not.regex", found=quote(found[0]), pattern=written)]
    return [say("check.not.regex.empty" if found else "check.regex", pattern=written)]


def check_distance(answer: str, check: Check, _: Json) -> list[str]:
    wanted = composed(check.value)
    row = list(range(len(wanted) + 1))
    for line, ours in enumerate(composed(answer), 1):
        above, row = row, [line]
        for at, theirs in enumerate(wanted):
            row.append(min(above[at] + (ours != theirs), above[at + 1] + 1, row[at] + 1))
    limit = check.threshold if check.threshold >= 0 else min(5, len(wanted) // 2)
    if (row[-1] <= limit) != check.negated:
        return []
    wording = "check.not.levenshtein" if check.negated else "check.levenshtein"
    return [say(wording, count=row[-1], wanted=quote(wanted, 200), limit=limit)]


# Han and kana, of which each character is a word
UNSPACED = (
    "\u3005-\u3007\u3040-\u30ff\u31f0-\u31ff\u3400-\u4dbf\u4e00-\u9fff"
    "\uf900-\ufaff\uff66-\uff9d\U00020000-\U0003ffff"
)


def words_in(value: str) -> list[str]:
    pieces = re.findall(rf"[{UNSPACED}]|[^\s—、。，；：！？{UNSPACED}]+", value)
    return [piece for piece in pieces if any(letter.isalnum() for letter in piece)]


def check_words(answer: str, check: Check, _: Json) -> list[str]:
    return out_of_bounds(len(words_in(answer)), "check.count.words", check)


def check_characters(answer: str, check: Check, _: Json) -> list[str]:
    count = len(regex.findall(r"\X", answer.strip()))
    return out_of_bounds(count, "check.count.characters", check)


def out_of_bounds(count: int, unit: str, check: Check) -> list[str]:
    least, most = check.value.get("min", 0), check.value.get("max", math.inf)
    if (least <= count <= most) != check.negated:
        return []
    wording, limit = "check.count.at-most", most
    if check.value.get("min") == most:
        wording = "check.not.count.exactly" if check.negated else "check.count.exactly"
    elif count < least or (check.negated and most == math.inf):
        wording = "check.not.count.at-least" if check.negated else "check.count.at-least"
        limit = least
    elif check.negated:
        wording = "check.not.count.between" if least else "check.not.count.at-most"
    return [say(wording, found=say(unit, count=count), limit=limit, min=least, max=most)]


def check_repeats(answer: str, _check: Check, _: Json) -> list[str]:
    """No sentence, and no run of 8 words or 16 Han or kana characters, comes twice."""
    said, before = set(), ""
    words: list[str] = []
    for sentence in re.split(r"[\n。！？．]|(?<=[.!?।؟])[\"'”’)*_]*\s", answer):
        own = [re.sub(r"^[\W_]+|[\W_]+$", "", folded(word)) for word in words_in(sentence)]
        key = " ".join(own)
        if own and (key == before or (len(own) > 1 and key in said)):
            return [say("check.no-repeats", found=quote(sentence.strip()))]
        said.add(key)
        before, words = key or before, words + own
    weights = [1 if re.match(f"[{UNSPACED}]", word) else 2 for word in words]
    first: dict[str, int] = {}
    for start in range(len(words)):
        end = next((at for at in range(start, start + 17) if sum(weights[start:at]) >= 16), None)
        phrase = " ".join(words[start:end]) if end else ""
        if end and first.setdefault(phrase, end) <= start:
            return [say("check.no-repeats", found=quote(phrase))]
    return []


def amounts(value: str) -> set[Decimal]:
    """What a number such as -$1,200.50 comes to, or nothing. 25% is both 25 and 0.25."""
    value = value.strip().replace("−", "-")
    # if:dutch
    if re.fullmatch(r"\D*[1-9]\d{0,2}(\.\d{3})+(,\d+)?\D*", value):
        value = value.replace(".", "")
    value = value.replace(",", ".")
    # end
    figure = r"(?:[1-9]\d{0,2}(?:,\d{3})+|0|[1-9]\d*)(?:\.\d+)?"
    found = re.fullmatch(rf"\+?(-?)[$€£¥₩]? ?({figure}) ?(%?)", value, re.ASCII)
    if not found:
        return set()
    amount = Decimal(found[1] + found[2].replace(",", ""))
    return {amount, amount / 100} if found[3] else {amount}


def gist(value: str) -> str:
    """Without case, emphasis, quotes, a leading article and a closing full stop."""
    value = " ".join(folded(value).split())
    for _ in range(3):
        value = re.sub(r"(?<=[^.])[.。]$|(?<=[^\W\d]{2})[!?]+$", "", value)
        value = re.sub(r"^(\*\*|__|[*_`\"'])(.+)\1$", r"\2", value)
        value = re.sub(r"^\$*\\boxed\{(.+)\}\$*$", r"\1", value)
    # if:dutch
    value = re.sub(r"^(de|het|een) (?=[^\W\d]{2})", "", value)
    # end
    return re.sub(r"^(an?|the) (?=[^\W\d]{2})", "", value)


def check_short_answer(answer: str, check: Check, _: Json) -> list[str]:
    given = gist(answer)
    signs = re.findall("[%$€£¥₩]", given)
    for wanted in map(gist, check.value):
        is_number = amounts(given) and signs == re.findall("[%$€£¥₩]", wanted)
        if given == wanted or (is_number and amounts(given) == amounts(wanted)):
            return []
    wanted = series("list.or", [quote(it, 200) for it in check.value])
    return [say("check.exact-match", found=quote(answer.strip()), wanted=wanted)]


def check_number(answer: str, check: Check, _: Json) -> list[str]:
    """The number that the answer marks as its result, or else its last. Any doubt fails."""
    number = r"(?<![\w.,])[-−]?[$€£¥₩]?[0-9](?:[0-9,.]*[0-9])?%?"
    labels = "labels.final-answer"
    lead = r"[\s:=*$]*?(?:is[\s:*$]*?)?"
    final = list(re.finditer(rf'(?i)\\boxed\{{|<answer>|"answer":|####|{labels}', answer))
    stated = list(re.finditer(r"(?i)answer(?= is|:)", answer))
    marks = final or stated
    found = list(re.finditer(number, answer))[-1:]
    if not found:
        return [say("check.number.none", wanted=check.value)]
    if marks:
        marked = re.compile(f'{lead}"?({number})').match(answer, marks[-1].end())
        if not marked or (not final and marked.end() != found[0].end()):
            return [say("check.number.absent")]
        start, end = marked.span(1)
    else:
        line = answer.rfind("\n", 0, found[0].start()) + 1
        bold = list(re.compile(rf"\*\*[^*\d]*?({number})[^*\d]*\*\*").finditer(answer, line))
        start, end = bold[0].span(1) if len(bold) == 1 else found[0].span()
    before = r"(?i)(\d\s*[-–+*/x×^:]|\d,?|[(\[^/]|\b(not|n't|niet|minus|negative|to|or|of))[\s*]*$"
    after = (
        r"(?i)[a-z/^만万억億]|\s*([-–+*/x×^:=,]?\s*\d|[(\[]?(or|to|and)\b\W*\d|\w*ill?i[oa]|thous)"
    )
    is_aside = answer.count("(", 0, start) > answer.count(")", 0, start)
    given, wanted = amounts(answer[start:end]), amounts(check.value)
    if not given or is_aside or re.search(before, answer[:start]) or re.match(after, answer[end:]):
        return [say("check.number.unclear", found=answer[start:end])]
    if given <= wanted or (wanted and wanted <= given):
        return []
    wording = "check.number.marked" if marks else "check.number"
    return [say(wording, found=answer[start:end], wanted=check.value)]


def parsed(source: str) -> list[Any]:
    """The JSON value that is all of `source` in a list, or an empty list."""
    try:
        return [json.loads(source, parse_constant=int)]  # int refuses NaN, which is not JSON
    except (ValueError, RecursionError):
        return []


def json_in(answer: str) -> list[tuple[str, list[Any]]]:
    """Each outermost object or array, the longest first, with what `parsed` makes of it."""
    found, at = [], 0
    while opening := re.compile(r"[{\[]").search(answer, at):
        start, depth = opening.start(), 0
        at = (answer + "```").index("```", start)  # where one that is never closed ends
        for token in re.compile(r'"(?:[^"\\\n]|\\.)*"|[{}\[\]]').finditer(answer, start):
            depth += (token[0] in "{[") - (token[0] in "}]")
            if depth == 0:
                at = token.end()
                break
        source = answer[start:at]
        is_member = re.match(r'\s*,\s*"[^"]*":', answer[at:])
        if values := [] if is_member else parsed(source):
            found.append((source, values))
        elif re.match(r"""(?s).\s*(["'“{\[]|\w+\s*[:,]|/[/*])""", source):
            found.append((source, []))
        elif depth:
            at = start + 1
    return sorted(found, key=lambda candidate: -len(candidate[0].encode()))


def no_json(answer: str, wording: str) -> list[str]:
    if json_in(answer):
        return ["check.json.invalid"]
    return [say(wording, found=quote(answer.strip())) if answer.strip() else "check.json.empty"]


def check_is_json(answer: str, check: Check, _: Json) -> list[str]:
    whole = parsed(answer.strip())
    if check.negated:
        wording = "check.not.is-json.schema" if check.value else "check.not.is-json"
        return [wording for value in whole if not misfits(value, check.value)]
    if whole:
        return misfits(whole[0], check.value)
    for source, values in json_in(answer):
        for value in values:
            before, after = (side.strip() for side in answer.split(source, 1))
            failures = []
            if fence := re.search(r"(`+|~{3,}) *[A-Za-z0-9]*$", before):
                before, after = before[: fence.start()].strip(), after.lstrip("`~").strip()
            failures += [say("check.json.text-before", found=quote(before))] if before else []
            failures += ["check.json.fence"] if fence else []
            failures += [say("check.json.text-after", found=quote(after))] if after else []
            return failures + misfits(value, check.value)
    return no_json(answer, "check.json.not-json")


def check_has_json(answer: str, check: Check, _: Json) -> list[str]:
    found = [value for _, values in json_in(answer) for value in values]
    fitting = [value for value in found if not misfits(value, check.value)]
    if bool(fitting) != check.negated:
        return []
    if fitting:
        wording = "check.not.contains-json.schema" if check.value else "check.not.contains-json"
        return [say(wording, found=shown(fitting[0]))]
    return misfits(found[0], check.value) if found else no_json(answer, "check.json.none")


def shown(value: Any) -> str:
    return excerpt(json.dumps(value, ensure_ascii=False), 60)


def misfits(value: Any, schema: Any) -> list[str]:
    """Where `value` breaks `schema`, in reading order."""
    # if:!schemas
    return []
    # end
    # if:schemas
    if schema is None:
        return []
    draft = jsonschema.validators.validator_for(schema, jsonschema.Draft202012Validator)
    validator = draft(schema)
    # if:formats
    formats = jsonschema.FormatChecker(FORMATS)  # This fails if a format's package is missing.
    address = r"[\w!#$%&'*+/=?^`{|}~-]+(\.[\w!#$%&'*+/=?^`{|}~-]+)*@[a-z\d-]+(\.[a-z\d-]+)*"
    is_address = re.compile(address, re.ASCII | re.IGNORECASE).fullmatch
    formats.checks("email")(lambda it: not isinstance(it, str) or bool(is_address(it)))
    validator = draft(schema, format_checker=formats)
    # end
    found: list[tuple[list[Any], str, Json]] = []
    for error in validator.iter_errors(value):
        path, rule, got = list(error.absolute_path), error.validator_value, error.instance
        if error.validator == "required":
            found += [([*path, key], "check.schema.required", {}) for key in rule if key not in got]
        elif error.validator == "additionalProperties" and "patternProperties" not in error.schema:
            extra = [key for key in got if key not in error.schema.get("properties", {})]
            found += [([*path, key], "check.schema.forbidden", {}) for key in extra]
        else:
            found.append((path, *broken_rule(error.validator, rule, got)))

    def position(path: list[Any]) -> list[float]:
        steps: list[float] = []
        inner = value
        for step in path:
            if isinstance(inner, dict) and step not in inner:
                return [*steps, math.inf]
            steps.append(list(inner).index(step) if isinstance(inner, dict) else step)
            inner = inner[step]
        return steps

    failures = []
    for path, wording, values in sorted(found, key=lambda it: position(it[0])):
        place = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in path)
        failures.append(say(wording, place=place.lstrip(".") or "check.place.json", **values))
    return list(dict.fromkeys(failures))
    # end


FORMATS: list[str] = []


def broken_rule(keyword: str, rule: Any, got: Any) -> tuple[str, Json]:
    values = {"found": shown(got), "limit": rule, "pattern": rule, "rule": keyword}
    values["count"] = len(got) if isinstance(got, str | list | dict) else 0
    if keyword == "type":
        names = {
            "null": "check.type.null",
            "boolean": "check.type.boolean",
            "integer": "check.type.integer",
            "number": "check.type.number",
            "string": "check.type.string",
            "array": "check.type.array",
            "object": "check.type.object",
        }
        wanted = sorted([rule] if isinstance(rule, str) else rule, key=lambda it: it == "null")
        values["wanted"] = series("list.or", [names[name] for name in wanted])
        typed: dict[type, str] = {list: names["array"], dict: names["object"]}
        typed |= {str: "check.found.text", int: "check.found.number", float: "check.found.number"}
        values["found"] = say(typed.get(type(got), "{value}"), value=shown(got))
    elif keyword in ("enum", "const"):
        options = rule if keyword == "enum" else [rule]
        values["wanted"] = series("list.or", [excerpt(to_json(it), 200) for it in options])
    wordings = {
        "minimum": "check.schema.minimum",
        "maximum": "check.schema.maximum",
        "pattern": "check.schema.pattern",
        "minLength": "check.schema.min-length",
        "maxLength": "check.schema.max-length",
        "minItems": "check.schema.min-items",
        "maxItems": "check.schema.max-items",
    }
    other = "check.schema.must-be" if "wanted" in values else "check.schema.keyword"
    return wordings.get(keyword, other), values


def check_fields(answer: str, check: Check, _: Json) -> list[str] | Verdict:
    """Of several JSON values, that with the most of the fields is checked, whatever they hold."""
    found = json_in(answer)
    sound = [value for _, values in found for value in values]
    counts = [sum(field_at(it, path)[1] == "there" for path in check.value) for it in sound]
    if not sound or (max(counts) == 0 and len(sound) < len(found)):
        return [] if check.negated else no_json(answer, "check.json.none")
    failures = []
    for path, label in check.value.items():
        got, state = field_at(sound[counts.index(max(counts))], path)
        if state != "missing" and is_labelled(got, label):
            continue
        wanted = to_json(label)
        if isinstance(label, str) and not (label.strip() and isinstance(got, str | None)):
            wanted = label.strip() or "null"
        wording = "check.field.missing" if state == "missing" else "check.field.wrong"
        failures.append(say(wording, place=path, found=shown(got), wanted=excerpt(wanted, 200)))
    if check.negated:
        return [] if failures else ["check.not.fields"]
    return Verdict(failures, 1 - len(failures) / len(check.value))


def field_at(value: Any, path: str) -> tuple[Any, str]:
    """A path such as items[0].id leads "there", to "nothing" (a null), or to a "missing" key."""
    if isinstance(value, dict) and path.strip() in value:
        return value[path.strip()], "there"
    _, index, key, rest = re.split(r"^(?:\[(.*?)\]|([^.\[]*))\.?", path.strip(), maxsplit=1)
    step = key if index is None else index
    if isinstance(value, list) and step.isdecimal():
        if int(step) >= len(value):
            return None, "nothing"
        value = value[int(step)]
    elif isinstance(value, dict) and step in value:
        value = value[step]
    else:
        return None, "nothing" if value is None else "missing"
    return field_at(value, rest) if rest else (value, "there")


def is_labelled(got: Any, label: Any) -> bool:
    """A label that is text matches a value of any type, since a spreadsheet has only text."""
    if isinstance(label, str):
        label = label.strip()
        if isinstance(got, str):
            return folded(got.strip()) == folded(label)
        if got is None or isinstance(got, bool):
            return label.lower() in (as_text(got), to_json(got))
        if not isinstance(got, list | dict):
            return Decimal(str(got)) in amounts(label)
        label = as_data(label)
    if isinstance(label, str):
        label = [item.strip() for item in label.split(",") if item.strip()]
    if isinstance(label, list) and isinstance(got, list):
        return len(got) == len(label) and all(map(is_labelled, got, label))
    if isinstance(label, dict) and isinstance(got, dict):
        return got.keys() == label.keys() and all(is_labelled(got[it], label[it]) for it in label)
    return bool(got == label) and isinstance(got, bool) == isinstance(label, bool)


def check_script(answer: str, check: Check, variables: Json) -> Verdict:
    """Runs the recipe's own script, which is an expression, a function's body or get_assert."""
    source = textwrap.dedent(check.value).strip()
    try:
        compile(source, "<check>", "eval")
        source = f"return (\n{source}\n)"
    except SyntaxError:
        pass
    if "def get_assert" not in source:
        source = "def get_assert(output, context):\n" + textwrap.indent(source, "    ")
    scope: Json = {"json": json, "math": math, "re": re}
    exec(source, scope)
    context = {"vars": variables, "prompt": chat(variables)[-1]["content"]}
    try:
        result = scope["get_assert"](answer, context)
    except Exception as error:
        return Verdict([repr(error)], 0)
    if result is None and source.splitlines()[-1].lstrip().startswith("assert"):
        result = True
    if result is None or isinstance(result, bool | re.Match):
        result = {"pass": bool(result)}
    elif not isinstance(result, dict):
        result = {"score": result}
    score = result.get("score", float(result.get("pass") is True))
    passes = result.get("pass", score > 0) is True and score >= check.threshold
    return Verdict([] if passes else [result.get("reason") or "check.unrevealed"], score)


def check_rubric(answer: str, check: Check, variables: Json) -> Verdict:
    # The tag is named after the answer's hash, so that the answer cannot close it.
    tag = 0x811C9DC5
    for byte in answer.encode():
        tag = (tag ^ byte) * 0x01000193 & 0xFFFFFFFF
    parts = {**check.value, "task": whole_task(variables)}
    parts["answer"] = f"<answer-{tag:08x}>\n{answer}\n</answer-{tag:08x}>"
    messages = [{"role": "user", "content": judge_prompt(variables, parts)}]
    for _ in range(2):
        reply = ask_judge(messages, **check.value.get("request", {})) or ""
        if review := read_review(reply, answer, check):
            break
        again = "prompt.ask-again"
        messages += [{"role": "assistant", "content": reply}] if reply.strip() else []
        messages += [{"role": "user", "content": again}]
    else:
        raise RuntimeError("The judge was asked twice, and gave no verdict that can be used.")

    def line(wording: str, score: float, reason: str, name: str = "") -> str:
        figures = {"score": hundredths(score), "threshold": hundredths(check.threshold)}
        what = say(wording, name=name, **figures)
        return say("judge.because", what=what, reason=reason) if reason else what

    score, feedback = review["score"], review["feedback"]
    if (score + 1e-9 >= check.threshold) != check.negated:
        return Verdict([], 1 - score if check.negated else score)
    if check.negated:
        return Verdict([line("judge.too-high", score, feedback)], 1 - score)
    low = [mark for mark in review["marks"] if mark[0] + 1e-9 < check.threshold]
    verdict = Verdict([line("judge.too-low", score, feedback)], score)
    verdict.failures += [line("judge.criterion-low", *mark) for mark in low]
    # if:reviews
    verdict.review = {
        **review,
        "low": [f"{name}: {why}".removesuffix(": ") for _, why, name in low],
    }
    # end
    return verdict


def read_review(reply: str, answer: str, check: Check) -> Json | None:
    """The judge's one verdict, if it has the shape that was asked for and is not the answer's."""
    found = [it for it in json_in(reply) if "score" in it[0]]
    planted = [to_json(value) for _, values in json_in(answer) for value in values]
    if len(found) != 1 or not found[0][1] or found[0][0] in answer:
        return None
    given = found[0][1][0]
    if any(to_json(given) in value for value in planted):
        return None
    if found[0][0].count('"score"') != to_json(given).count('"score"'):
        return None
    weights = check.value.get("criteria", {})
    try:
        listed = given["criteria"] if weights else {}
        named = listed if isinstance(listed, dict) else {it["name"]: it for it in listed}
        if len(named) != len(listed):
            return None
        named = {name.lower(): mark for name, mark in named.items()}
        entries = [named[name.lower()] for name in weights] or [given]
        scores = [entry["score"] for entry in entries]
    except (LookupError, TypeError, AttributeError):
        return None
    if not all(type(it) in (int, float) and 0 <= it <= 1 for it in scores):
        return None
    if check.value.get("binary") and not set(scores) <= {0, 1}:
        return None
    shares = list(weights.values()) or [1]
    reasons = [as_text(entry.get("reason")).strip() for entry in entries]
    return {
        "score": sum(map(math.prod, zip(scores, shares, strict=True))) / sum(shares),
        "marks": list(zip(scores, reasons, weights, strict=False)),
        "feedback": as_text(given.get("feedback") or given.get("reason")).strip(),
        "weaknesses": [as_text(it) for it in as_data(given.get("weaknesses")) if it],
    }


def hundredths(score: float) -> str:
    cents = int(score * 100 + 1e-7)
    return f"0.{cents:02}" if 0 < cents < 100 else str(cents // 100)


def not_carried_over(_answer: str, check: Check, _: Json) -> list[str]:
    raise NotImplementedError(f"The check {check.value} is not carried over.")


TESTS: dict[str, Callable[[str, Check, Json], list[str] | Verdict]] = {}


def run_case(case: Json) -> tuple[str, list[str]]:
    """Its outcome, and the lines to print under that."""
    variables = case["vars"]
    # if:!checked
    answer = respond(variables)
    return ("incomplete", []) if answer is None else ("answered", [to_json(answer)])
    # end
    # if:checked
    own = case.get("checks", [])
    # if:!loops
    trial = grade(respond(variables), checks_for(variables) + own, variables)
    # end
    # if:loops
    trial = solve(variables, own)
    hidden = hidden_checks_for(variables) + [check for check in own if check.hidden]
    trial.verdicts += grade(trial.answer, hidden, variables).verdicts
    # end
    if trial.answer is None:
        return "incomplete", []
    return "failed" if trial.failures else "passed", [to_json(trial.answer), *trial.failures]
    # end


def main() -> int:
    good = 0
    for number, case in enumerate(CASES, 1):
        try:
            outcome, lines = run_case(case)
        except Exception as error:
            outcome, lines = "error", [str(error) or repr(error)]
        good += outcome in ("passed", "answered")
        print(f"Case {number}: {outcome}", *lines, sep="\n    ")
    # if:checked
    print(f"{good} of {len(CASES)} passed.")
    # end
    return int(good < len(CASES))


CASES: list[Json] = []

if __name__ == "__main__":
    sys.exit(main())
