//! An exercise above the stage: its instructions, its goal and how the run stands.

use leptos::prelude::*;
use reflexion::recipe::Named;
use reflexion::recipe::exercise::Exercise;
use reflexion::share::Standing;
use reflexion::text::{self, Message};

use crate::ui::state::{App, Origin, Route, Sending};
use crate::ui::widgets::{Icon, badge, button, note};
use crate::ui::{t, t_count};

pub fn tone(standing: Standing) -> &'static str {
    match standing {
        Standing::Met => "good",
        Standing::OverBudget | Standing::Undecided => "warn",
        Standing::HiddenFailed | Standing::Failed | Standing::LockBroken => "bad",
    }
}

pub fn standing_name(standing: Standing) -> String {
    t(&format!("standing.{}", standing.name()))
}

pub fn standing_badge(standing: Standing) -> AnyView {
    let icon = match standing {
        Standing::Met => Icon::Tick,
        Standing::OverBudget | Standing::Undecided => Icon::Warning,
        Standing::HiddenFailed => Icon::Hidden,
        Standing::Failed => Icon::Cross,
        Standing::LockBroken => Icon::Lock,
    };
    badge(tone(standing), Some(icon), standing_name(standing))
}

pub fn standing_note(standing: Standing) -> AnyView {
    note(tone(standing), t(&format!("standing-hint.{}", standing.name())))
}

#[inline(never)]
pub fn brief(app: App) -> AnyView {
    let App { editor, session, player, sharing, .. } = app;
    let exercise = Memo::new(move |_| editor.recipe.read().exercise.clone());
    let is_handout = Memo::new(move |_| editor.recipe.read().handout().is_some());
    let is_teacher = Memo::new(move |_| session.origin.get() == Origin::HandIn);
    let is_ours = Memo::new(move |_| {
        session.header.read().as_ref().is_some_and(|header| match is_handout.get() {
            true => header.recipe.exercise == *exercise.read(),
            false => editor.recipe.read().runs_like(editor.case.get(), &header.recipe),
        })
    });
    let has_ended = Memo::new(move |_| is_ours.get() && !session.running.get());
    // It waits for playback, whose ending it would give away.
    let is_played = Memo::new(move |_| player.state.read().finished);
    let standing = Memo::new(move |_| {
        let goal = exercise.read().as_ref().filter(|_| has_ended.get() && is_played.get())?.goal;
        Some(Standing::of(session.record.read().as_ref()?, goal))
    });

    let heading = move || match is_teacher.get() {
        true => {
            Message::new("exercise.handed-in-by").with("name", sharing.attendee.get()).to_string()
        }
        false => t("exercise.title"),
    };
    let instructions = move || {
        let text = exercise.read().as_ref()?.instructions.trim().to_owned();
        let is_wanted = !text.is_empty() && !is_teacher.get();
        is_wanted.then(|| view! { <p class="instructions" tabindex="0">{text}</p> })
    };
    let actions = move || {
        if is_teacher.get() {
            return button("", Some(Icon::Left), t("class.back"), move || app.go_to(Route::Class));
        }
        let (is_met, idle) = (standing.get() == Some(Standing::Met), !session.running.get());
        let class = |first: bool| if first { "primary" } else { "" };
        let is_alone = app.connection.read().is_none();
        let by_hand = button(
            class(is_alone && !is_met),
            Some(Icon::Pencil),
            t("exercise.by-hand"),
            move || app.run_by_hand(),
        );
        let with_model = (!is_alone).then(|| {
            button(class(!is_met), Some(Icon::Play), t("exercise.with-model"), move || app.run())
        });
        let hand_in = (is_handout.get() && has_ended.get()).then(|| {
            button(class(is_met), None, t("hand-in.title"), move || {
                sharing.sending.set(Some(Sending::HandIn))
            })
        });
        idle.then_some((with_model, by_hand, hand_in)).into_any()
    };

    view! {
        <section class="brief card" aria-label=t("exercise.title")>
            <div class="brief-head">
                <h2>{heading}</h2>
                <span role="status">{move || standing.get().map(standing_badge)}</span>
            </div>
            <div class="actions">{actions}</div>
            {instructions}
            <ul class="aims hint">{move || exercise.get().map(aims)}</ul>
        </section>
    }
    .into_any()
}

fn aims(Exercise { goal, .. }: Exercise) -> AnyView {
    let budgets = [
        goal.trials.map(|most| t_count("exercise.within-trials", most as usize)),
        goal.calls.map(|most| t_count("exercise.within-calls", most as usize)),
        goal.tokens.map(|most| {
            Message::new("exercise.within-tokens")
                .with("tokens", text::grouped(most.into()))
                .to_string()
        }),
    ];
    let all = [t("exercise.aim")].into_iter().chain(budgets.into_iter().flatten());
    all.map(|aim| view! { <li>{aim}</li> }).collect_view().into_any()
}
