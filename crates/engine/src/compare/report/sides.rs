//! Two versions side by side: what changed in the wording, and in which cases that told.

use serde_json::Value;

use super::markup::{Node, el};
use super::numbers::{self, grouped};
use super::sentence::SIGNIFICANT;
use super::{diff, failures, t, wording};
use crate::compare::versions::{Card, Duel};
use crate::compare::{Experiment, Plan};
use reflexion_core::experiment::versions::{CHANGES, Sides};
use reflexion_core::recipe::{Check, CheckKind, describe, template};
use reflexion_core::text::{Message, excerpt};

/// Characters that are shown of what a check expects.
const EXPECTED: usize = 600;

/// `tried` is how many versions there are.
pub(super) fn of(
    shown: &Experiment,
    [before, after]: [&Card; 2],
    tried: usize,
    from: usize,
) -> Sides {
    let (plan, duel) = (&shown.plan, Duel::of(before, after));
    let longest = duel.fixed.len().max(duel.broken.len());
    let from = from.min(longest.saturating_sub(1)) / CHANGES * CHANGES;
    let list = |tone: &str, title: Message, cases: &[(usize, usize)]| {
        let each = |&(case, repeat): &(usize, usize)| change(plan, [before, after], case, repeat);
        let title = el("h4").text(title.with("count", grouped(cases.len() as u64)));
        let changes = el("div").children(cases.iter().skip(from).take(CHANGES).map(each));
        el("div").class(format!("changes {tone}")).children([title, changes])
    };
    let lists = el("div").class("change-lists").children([
        list("good", Message::new("versions.fixed"), &duel.fixed),
        list("bad", Message::new("versions.broken"), &duel.broken),
    ]);
    let changes = wording::changes(before, after);
    let parts = changes.iter().flat_map(|(title, it)| [el("h4").text(title), diff::draw(it)]);
    let same = el("p").class("hint").text(wording::sameness(before, after));
    let diff = el("div").class("diff").children(parts).children([same.only_if(changes.is_empty())]);

    let left_out = plan.cases() - duel.cases;
    let caveats = [
        (left_out > 0, Message::new("versions.left-out").with("count", grouped(left_out as u64))),
        (!before.digest.is_whole || !after.digest.is_whole, Message::new("versions.unfinished")),
        (tried > 2, Message::new("versions.many")),
    ];
    let caveats = caveats.into_iter().filter(|(holds, _)| *holds && duel.cases > 0);
    Sides {
        pair: [before, after].map(|card| card.name.clone()),
        sentence: sentence(&duel, before, after).to_string(),
        caveats: Vec::from_iter(caveats.map(|(_, caveat)| caveat.to_string())).join(" "),
        details: el("div").children([diff, lists.only_if(longest > 0)]).json(),
        from,
        longest,
    }
}

fn sentence(duel: &Duel, before: &Card, after: &Card) -> Message {
    let named = |message: Message| message.with("before", &before.name).with("after", &after.name);
    if duel.cases == 0 {
        return named(Message::new("versions.nothing-shared"));
    }
    let [fixed, broken, cases] =
        [duel.fixed.len(), duel.broken.len(), duel.cases].map(|count| grouped(count as u64));
    let ending = match duel.p < SIGNIFICANT {
        true => Message::new("sentence.real"),
        false if duel.fixed.is_empty() && duel.broken.is_empty() => Message::new("sentence.level"),
        false => Message::new("sentence.noise"),
    };
    let claim = named(Message::new("versions.claim")).with("fixed", fixed).with("broken", broken);
    ending.with_message("claim", claim.with("count", cases)).with("p", numbers::p_value(duel.p))
}

/// A case that opens to its input, what was expected and both answers.
fn change(plan: &Plan, cards: [&Card; 2], case: usize, repeat: usize) -> Node {
    let entry = |title: String, text: Node| {
        el("div").children([el("dt").text(title), el("dd").children([text])])
    };
    let answer = |card: &Card| {
        let (solved, answer) =
            card.score(case, repeat).map_or((false, ""), |it| (it.solved, &*it.answer));
        let title = match solved {
            true => Message::new("versions.solved-by"),
            false => Message::new("versions.failed-by"),
        };
        let text = match answer.trim().is_empty() {
            true => el("i").text(t("failures.empty")),
            false => el("samp").text(answer),
        };
        entry(title.with("name", &card.name).to_string(), text).class(if solved {
            "good"
        } else {
            "bad"
        })
    };
    let name = el("b").text(Message::new("failures.case").with("n", case + 1));
    let given = [
        entry(t("failures.input"), Node::Text(failures::input(plan, case, 0))),
        entry(t("failures.expected"), el("samp").text(expected(plan, case))),
    ];
    el("details").children([
        el("summary").children([name]).text(format!(" {}", plan.case_label(case))),
        el("dl").children(given).children(cards.map(answer)),
    ])
}

/// The labels of `case`, or else what its checks ask for.
fn expected(plan: &Plan, case: usize) -> String {
    let task = plan.recipe.task(case);
    let checks = || task.visible.iter().chain(&task.hidden);
    let field = |(path, label): (&String, &Value)| format!("{path}: {}", template::as_text(label));
    let label = |check: &Check| match check.value.as_object() {
        Some(labels) if check.kind == CheckKind::JsonFields && !check.negated => {
            Some(Vec::from_iter(labels.iter().map(field)).join("\n"))
        }
        _ => check.expected_answer(),
    };
    let asks =
        |it: &Check| format!("{} {}", describe::title(it), describe::summary(it).join(" · "));
    let mut lines: Vec<_> = checks().filter_map(label).collect();
    if lines.is_empty() {
        lines.extend(checks().map(asks));
    }
    excerpt(&lines.join("\n"), EXPECTED)
}
