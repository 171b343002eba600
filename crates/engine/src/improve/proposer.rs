//! What the proposer is asked. It starts with what is the same each time, which a server can cache.

use super::evidence::fault_like;
use super::search::Search;
use super::study::{Slot, Studied, Study, plain, slot_of};
use super::tuning::*;
use reflexion_core::improve::{Fault, Group, Plan, Step};
use reflexion_core::recipe::prompts::{self, File};
use reflexion_core::recipe::{Recipe, template};
use reflexion_core::record::{ChatMessage, Request, Speaker};
use reflexion_core::text::{Locale, both_ends, excerpt};

/// In the reflector's role.
pub(super) fn request(recipe: &Recipe, plan: &Plan, question: String) -> Request {
    let role = &recipe.roles.reflector;
    let served = plan.roster.settle(&role.served(), &plan.model);
    Request {
        model: served.model,
        connection: served.connection,
        messages: vec![ChatMessage::new(Speaker::User, question)],
        temperature: role.temperature,
        max_tokens: role.max_tokens,
        max_answer_tokens: role
            .max_answer_tokens
            .or(role.max_tokens.is_none().then_some(PROPOSER_TOKENS)),
        params: role.params.clone(),
        ..Request::default()
    }
}

pub(super) fn question(search: &Search, step: &Step, group: &Group) -> String {
    let (state, study, cause) = (search.state, search.study, &group.cause);
    let (language, slot) = (study.recipe.language, slot_of(cause));
    let failure = |(case, fault): &(usize, Fault)| {
        Some(row(study.case(*case)?, Told::Fault(fault), language))
    };
    let labelled = |it: &&Studied| Some(row(it, Told::Label(it.expects(&slot)?), language));

    // Labels cost no call, so a label's other cases are shown too, beside those that it is taken for.
    let (mut alike, mut contrasts) = (Vec::<&Studied>::new(), Vec::new());
    if let Some(wanted) = cause.label.as_deref().map(plain) {
        let label = |it: &Studied| it.expects(&slot).map(plain);
        let mut others: Vec<_> = study
            .cases
            .iter()
            .filter(|it| group.shown.iter().all(|(case, _)| *case != it.case))
            .collect();
        others.sort_by_key(|it| {
            group.shown.iter().all(|(_, fault)| Some(plain(&fault.got)) != label(it))
        });
        (alike, contrasts) = others.into_iter().partition(|it| label(it).as_ref() == Some(&wanted));
        // Shown cases that need no rule, a small model describes those and not the failures.
        let examples = &state.prompt(state.working).examples;
        alike.retain(|it| {
            let newest = (0..=state.working).rev().find_map(|prompt| state.mark(prompt, it.case));
            !newest.is_some_and(|mark| mark.solved)
                && examples.iter().all(|own| own.case != it.case)
        });
        alike.truncate(SHOWN_ALIKE.saturating_sub(group.shown.len()));
        contrasts.truncate(SHOWN_CONTRASTS);
    }

    let (tries, near) = (search.tries(cause), step.near_miss.as_ref());
    let near_step = tries.last().filter(|_| near.is_some());
    let mut produced = near_step.map(|it| produced_by(search, it, group)).unwrap_or_default();
    produced.truncate(SHOWN_PRODUCED);
    let mut lost: Vec<_> = tries
        .iter()
        .filter(|it| !search.is_in_prompt(it))
        .filter_map(|it| it.rule.as_ref())
        .collect();
    lost.dedup();
    let rules = &state.prompt(state.working).rules;
    let bullets = |rules: Vec<&String>| {
        let rules = rules.into_iter().filter(|rule| Some(*rule) != near && !rule.is_empty());
        Vec::from_iter(rules.map(|rule| format!("- {}", excerpt(rule, LONGEST_RULE)))).join("\n")
    };

    let rows = |rows: Vec<Option<String>>| Vec::from_iter(rows.into_iter().flatten()).join("\n\n");
    // A field's values may only happen to be few. With no check to go by, the whole answer's count.
    let is_meant = |own: &Slot| match cause.check.is_empty() {
        true => own.1.is_none(),
        false => *own == slot && (cause.label.is_some() || slot.1.is_none()),
    };
    let labels = study.labels.iter().find(|(own, all)| is_meant(own) && all.len() <= MOST_LABELS);
    let labels = labels.map(|(_, all)| Vec::from_iter(all.iter().map(|it| shown(it))).join(", "));
    let parts = [
        ("task", both_ends(&study.instructions, SHOWN_TASK)),
        ("rules", bullets(rules.iter().collect())),
        ("labels", labels.unwrap_or_default()),
        ("failures", rows(group.shown.iter().map(failure).collect())),
        ("alike", rows(alike.iter().map(labelled).collect())),
        ("contrast", rows(contrasts.iter().map(labelled).collect())),
        ("tried", bullets(lost)),
        ("near", near.cloned().unwrap_or_default()),
        ("produced", rows(produced.iter().map(failure).collect())),
        ("ask", ask(group, study, language)),
    ];
    filled(prompts::PROPOSER, language, &parts).join("\n\n")
}

/// What was still or newly wrong under the rule of `step`, unless the group shows just that.
fn produced_by(search: &Search, step: &Step, group: &Group) -> Vec<(usize, Fault)> {
    let wrong = step.pairs.iter().filter_map(|pair| {
        let mark = search.state.mark(step.prompt?, pair.case)?;
        let before = search.state.mark(pair.against, pair.case)?;
        let new = || mark.faults.iter().find(|it| before.fault(&it.cause).is_none());
        Some((pair.case, fault_like(mark, &group.cause).or_else(new)?.clone()))
    });
    wrong.filter(|it| !group.shown.contains(it)).collect()
}

fn ask(Group { cause, shown, .. }: &Group, study: &Study, language: Locale) -> String {
    let has_expected = |(case, fault): &(usize, Fault)| match cause.check.is_empty() {
        true => study.case(*case).is_some_and(|it| !it.expected.is_empty()),
        false => fault.expected.is_some(),
    };
    let is_of_json = cause.check.contains("json") || cause.check == "equals";
    let (file, field) = match (&cause.label, cause.field.as_ref().filter(|_| is_of_json)) {
        (Some(_), field) => (prompts::ASK_LABEL_RULE, field),
        (None, Some(field)) => (prompts::ASK_FIELD_RULE, Some(field)),
        (None, None) if shown.iter().any(has_expected) => (prompts::ASK_RULE, None),
        (None, None) => (prompts::ASK_PROBLEM_RULE, None),
    };
    let label = cause.label.clone().unwrap_or_default();
    let label = field.map_or(label.clone(), |field| format!("{field}: {label}"));
    filled(file, language, &[("field", field.cloned().unwrap_or_default()), ("label", label)])
        .concat()
}

enum Told<'a> {
    Fault(&'a Fault),
    Label(&'a str),
}

fn row(studied: &Studied, told: Told, language: Locale) -> String {
    let mut parts = vec![("input", studied.shown.clone())];
    match told {
        Told::Label(label) => parts.push(("expected", shown(label))),
        // No check saw an answer, so none has said what it wants.
        Told::Fault(Fault { cause, got, why, .. }) if cause.check.is_empty() => {
            let value = |((_, field), value): &(Slot, String)| match field {
                Some(field) => format!("{field}: {}", shown(value)),
                None => excerpt(value, SHOWN_INPUT),
            };
            parts.extend([
                ("expected", Vec::from_iter(studied.expected.iter().map(value)).join(", ")),
                ("got", shown(got)),
                ("why", why.clone().unwrap_or_else(|| cause.title()).said_in(language)),
            ]);
        }
        Told::Fault(Fault { expected, got, why, .. }) => {
            parts.push(("got", shown(got)));
            // Beside the expected answer, what the check said is the same again.
            parts.extend(match expected {
                Some(expected) => Some(("expected", shown(expected))),
                None => why.as_ref().map(|why| ("why", why.said_in(language))),
            });
        }
    }
    filled(prompts::PROPOSER_CASE, language, &parts).join("\n")
}

/// An empty label is JSON's null.
fn shown(value: &str) -> String {
    if value.trim().is_empty() { "null" } else { value.trim() }.to_owned()
}

/// The paragraphs of `file`, but for those with a part that is absent or empty.
fn filled(file: File, language: Locale, parts: &[(&str, String)]) -> Vec<String> {
    let part = |name: &str| {
        parts.iter().find(|it| it.0 == name && !it.1.is_empty()).map(|it| it.1.as_str())
    };
    let paragraphs = file.said_in(language).split("\n\n");
    let wanted = paragraphs.filter(|text| template::placed(text).all(|name| part(name).is_some()));
    wanted.map(|text| template::fill(text, &|name| part(name).map(Into::into))).collect()
}
