//! The researcher's rounds: what it searched for, and each draft with its criticism.

use leptos::prelude::*;
use reflexion_core::record::{Draft, Path, Role};
use reflexion_core::text::Message;
use reflexion_core::text::references::with_references;

use super::calls::{asking, calls_of, last_prompt};
use crate::stage::answer::plain_box;
use crate::stage::card::Card;
use crate::stage::parts::part;
use crate::stage::passages::passages;
use crate::t;
use crate::widgets::list;

pub(super) fn round_of(path: &Path) -> Option<usize> {
    path.as_str().split_once("/round/")?.1.split('/').next()?.parse().ok()
}

pub(super) fn rounds(card: Card) -> AnyView {
    let begun = move || {
        let trial = card.trial.read();
        let paths = trial.own_calls(Role::Actor).map(|call| &call.path);
        let paths = paths.chain(trial.work.searches.iter().map(|(path, _)| path));
        let last = paths.filter_map(round_of).max().unwrap_or(0);
        (0..=last.min(trial.work.drafts.len())).collect()
    };
    list(begun, move |round| (searches(card, round), draft(card, round)).into_any())
}

fn searches(card: Card, round: usize) -> Option<AnyView> {
    let made = move || {
        let trial = card.trial.read();
        trial
            .work
            .searches
            .iter()
            .filter(|(path, _)| round_of(path) == Some(round))
            .cloned()
            .collect()
    };
    (round > 0).then(|| {
        let rows = list(made, |(_, search): (Path, std::sync::Arc<reflexion_core::record::Search>)| {
            view! { <li><p class="query" dir="auto">{search.query.clone()}</p>{passages(&search.passages)}</li> }.into_any()
        });
        part("actor", t("research.searches"), ().into_any(), view! { <ul class="turns searches">{rows}</ul> }.into_any())
    })
}

pub(super) fn draft(card: Card, round: usize) -> AnyView {
    let calls = calls_of(card, format!("round/{round}"));
    let written = Memo::new(move |_| card.trial.read().work.drafts.get(round).cloned());
    let begun = Memo::new(move |_| !calls.read().is_empty());
    let section = move || {
        let title = if round == 0 {
            Message::new("research.draft")
        } else {
            Message::new("research.revision")
        };
        let body = (asking(card, calls), move || written.read().as_deref().map(fields));
        part("actor", title.with("n", round).to_string(), last_prompt(card, calls), body.into_any())
    };
    (move || begun.get().then(section)).into_any()
}

fn fields(Draft { answer, missing, superfluous, queries, references }: &Draft) -> AnyView {
    let remark = |label: String, text: &String| {
        (!text.is_empty()).then(|| view! { <div class="reflector"><dt>{label}</dt><dd dir="auto">{text.clone()}</dd></div> })
    };
    let queries =
        queries.iter().map(|query| view! { <span class="query" dir="auto">{query.clone()}</span> });
    view! {
        {plain_box("answer", &with_references(answer, references))}
        <dl class="critique">
            {remark(t("research.label-missing"), missing)}
            {remark(t("research.label-superfluous"), superfluous)}
            <div class="actor"><dt>{t("research.label-queries")}</dt><dd>{queries.collect_view()}</dd></div>
        </dl>
    }
    .into_any()
}
