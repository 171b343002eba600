//! The activity: what there is to read, the open fields, and Run.

use std::mem;

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use reflexion_core::text::Message;
use reflexion_room::activity::{Fact, Field, FieldKind, Sheet};

use super::seat::Seat;
use super::{notice, scroll_to};
use crate::widgets::{Icon, Look, fold, labelled, note, select, text_area};
use crate::{focus, t, t_count};

pub(super) fn sheet(seat: Seat) -> AnyView {
    let mut is_drawn = false;
    let draw = move || {
        let (sheet, is_another) = (seat.sheet.get(), mem::replace(&mut is_drawn, true));
        untrack(|| {
            if is_another {
                scroll_to(".phone-body > *");
            }
            let Some(sheet) = sheet else {
                return notice(Icon::Dots, t("phone.no-task"), t("phone.no-task-hint"));
            };
            let past = is_another.then(|| seat.status.read().answered);
            (reading(&sheet), form(seat, sheet.fields, past)).into_any()
        })
    };
    draw.into_any()
}

/// What the attendee wrote last, for them to copy once the room has closed.
pub(super) fn keepsake(seat: Seat) -> Option<AnyView> {
    let (sheet, typed) = (seat.sheet.get()?, seat.typed.get());
    let written = |field: &Field| {
        let text = typed.get(&field.key).filter(|_| field.kind == FieldKind::Text)?;
        Some(fact(field.label.to_string(), text.clone()))
    };
    let all: Vec<_> = sheet.fields.iter().filter_map(written).collect();
    (!all.is_empty()).then(|| view! { <dl class="facts card">{all}</dl> }.into_any())
}

fn reading(Sheet { title, instructions, facts, .. }: &Sheet) -> AnyView {
    let each = |Fact { label, text }: &Fact| fact(label.to_string(), text.to_string());
    view! {
        <section class="sheet card">
            <h2 dir="auto">{title.to_string()}</h2>
            <p dir="auto">{instructions.to_string()}</p>
            <dl class="facts">{facts.iter().map(each).collect_view()}</dl>
        </section>
    }
    .into_any()
}

fn fact(label: String, text: String) -> AnyView {
    view! { <div><dt>{label}</dt><dd dir="auto">{text}</dd></div> }.into_any()
}

/// `past` is a turn whose refusal was about another activity.
fn form(seat: Seat, fields: Vec<Field>, past: Option<u32>) -> AnyView {
    // Why the last press of Run was not sent, and the turn whose refusal has been acted on.
    let (unsent, mended) = (RwSignal::new(None::<Message>), RwSignal::new(past));
    let mend = move || {
        unsent.set(None);
        mended.set(Some(seat.status.read_untracked().answered));
    };
    let refusal = Memo::new(move |_| {
        let status = seat.status.read();
        let stands = mended.get() != Some(status.answered) && !seat.is_sending.get();
        unsent.get().or(status.refusal.clone().filter(|_| stands))
    });
    Effect::new(move |before: Option<()>| {
        if refusal.read().is_some() && before.is_some() {
            scroll_to(".entry-form");
        }
    });
    let run = move |event: SubmitEvent| {
        event.prevent_default();
        unsent.set(seat.run().err());
        if unsent.read_untracked().is_none() {
            seat.screen.is_followed.set(true);
            // This also puts the keyboard away.
            focus::soon(".own-run");
        }
    };
    let left = Memo::new(move |_| seat.status.read().left);
    let is_paused = Memo::new(move |_| seat.status.read().paused);
    let is_held = move || {
        let is_busy = seat.is_sending.get() || seat.status.read().is_busy();
        is_busy || !seat.is_current.get() || left.get() == Some(0)
    };
    let allowance = move || match left.get()? {
        0 => Some(t("phone.none-left")),
        left => Some(t_count("phone.left", left as usize)),
    };
    let (extra, main): (Vec<_>, Vec<_>) = fields.into_iter().partition(|field| field.is_extra);
    let draw = |fields: Vec<Field>| {
        fields.into_iter().map(|field| input(seat, field, mend)).collect_view().into_any()
    };
    let extra = (!extra.is_empty()).then(|| fold(t("phone.more"), false.into(), draw(extra)));

    view! {
        <form class="entry-form card" on:submit=run on:focusin=move |_| seat.screen.is_followed.set(false)>
            {draw(main)}
            {extra}
            <div class="problems refusal" role="alert">
                {move || refusal.get().map(|refusal| note("bad", refusal.to_string()))}
            </div>
            <div class="problems paused" role="status">
                {move || is_paused.get().then(|| note("warn", t("phone.paused")))}
            </div>
            <button type="submit" class="primary" disabled=is_held>{Icon::Play.view()}<span>{t("action.run")}</span></button>
            <p class="allowance hint" role="status">{allowance}</p>
        </form>
    }
    .into_any()
}

fn input(seat: Seat, field: Field, changed: impl Fn() + 'static) -> AnyView {
    let (label, start, key) = (field.label.to_string(), seat.text(&field), field.key.clone());
    let typed = move |text| {
        seat.write(&key, text);
        changed();
    };
    if let FieldKind::Choice(choices) = &field.kind {
        let options = choices.iter().map(|it| (it.value.clone(), it.label.to_string())).collect();
        return labelled("", label, |id| select(id, options, start.into(), typed));
    }
    let limit = field.limit;
    let length = Memo::new(move |_| seat.text(&field).chars().count());
    let is_long = Signal::derive(move || length.get() > limit);
    // The count appears as the limit comes near.
    let count = move || {
        let count = Message::new("phone.length").with("length", length.get()).with("limit", limit);
        let tone = if is_long.get() { "bad" } else { "quiet" };
        (length.get() * 5 > limit * 4).then(|| note(tone, count.to_string()))
    };
    labelled("", label, |id| {
        let problems = format!("{id}-problems");
        let area =
            text_area(id, Look::Plain, String::new(), start.into(), is_long, Box::new(typed));
        view! { {area}<div class="problems" id=problems>{count}</div> }.into_any()
    })
}
