//! The teacher's buttons under the projector's picture, and the dialogs that they open.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::text::Message;
use reflexion_room::activity::Activity;
use reflexion_room::host::Pause;

use super::caps::{CapFields, remember};
use super::picker::Picker;
use super::{Desk, Dialog, door, lessons, people};
use crate::present::leave_full_screen;
use crate::t;
use crate::widgets::{Icon, button, hint, icon_button, list, modal, note, toggle};

impl Dialog {
    fn title(self) -> String {
        match self {
            Self::Activity => t("teacher.activity"),
            Self::Lessons => t("teacher.lesson-vote"),
            Self::People => t("teacher.people"),
            Self::Limits => t("teacher.limits"),
            Self::Link => t("share.link"),
            Self::Close => t("teacher.close"),
        }
    }
}

pub fn bar(desk: Desk) -> AnyView {
    let Desk { hosting, anonymous, dialog, .. } = desk;
    let opener =
        move |class, own: Dialog| button(class, None, own.title(), move || dialog.set(Some(own)));
    let is_paused = move || *hosting.pause.read() == Some(Pause::Teacher);
    let full_screen = move || match document().fullscreen_element() {
        Some(_) => leave_full_screen(),
        None => _ = document().document_element().map(|page| page.request_fullscreen()),
    };
    view! {
        <div class="desk-bar" role="group" aria-label=t("teacher.controls")>
            {[Dialog::Activity, Dialog::Lessons, Dialog::People, Dialog::Limits].map(|it| opener("", it))}
            <span class="gap" />
            {toggle(t("class.hide-names"), move || anonymous.get(), move || desk.hide_names(!anonymous.get_untracked()))}
            {toggle(t("teacher.pause"), is_paused, move || hosting.set_paused(!untrack(is_paused)))}
            {toggle(t("teacher.lock"), move || hosting.locked.get(), move || hosting.set_locked(!hosting.locked.get_untracked()))}
            <span class="gap" />
            {icon_button(Icon::Link, t("teacher.share-link"), move || dialog.set(Some(Dialog::Link)))}
            {document().fullscreen_enabled().then(|| icon_button(Icon::Screen, t("teacher.full-screen"), full_screen))}
            {opener("stop", Dialog::Close)}
        </div>
    }
    .into_any()
}

pub fn dialogs(desk: Desk) -> AnyView {
    let draw = move |dialog: Dialog| {
        let body = match dialog {
            Dialog::Activity => activity(desk),
            Dialog::Lessons => lessons::form(desk),
            Dialog::People => people::people(desk),
            Dialog::Limits => limits(desk),
            Dialog::Link => door::link(desk),
            Dialog::Close => closing(desk),
        };
        let class = match dialog {
            Dialog::Activity | Dialog::Lessons => "desk-dialog wide",
            _ => "desk-dialog",
        };
        let body = view! { <div class="dialog-body">{body}</div> }.into_any();
        modal(class, dialog.title(), move || _ = desk.dialog.try_set(None), body)
    };
    // A keyed list, since one dialog in the place of another must be a new element to be shown.
    list(move || Vec::from_iter(desk.dialog.get()), draw)
}

/// `content` above a button, which is `label`led and does `act`, and above why that was refused.
fn form(
    content: AnyView,
    label: String,
    refusal: RwSignal<Option<Message>>,
    act: Box<dyn Fn()>,
) -> AnyView {
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        act();
    };
    view! {
        <form novalidate on:submit=submit>
            {content}
            <div class="problems" role="alert">{move || refusal.get().map(|it| note("bad", it.to_string()))}</div>
            <div class="dialog-foot"><div class="actions"><button type="submit" class="primary">{label}</button></div></div>
        </form>
    }
    .into_any()
}

fn activity(Desk { hosting, playground, dialog, .. }: Desk) -> AnyView {
    let picker = Picker::new(playground.editor, hosting.activity.get());
    let refusal = RwSignal::new(None);
    let switch = move |activity: Activity| {
        let (caps, each) = (hosting.caps.get_untracked(), activity.most_calls());
        if each > caps.person.min(caps.room) {
            return Err(Message::new("teacher.too-dear").with("calls", each));
        } else if hosting.activity.read_untracked().as_ref() != Some(&activity) {
            hosting.set_activity(activity);
        }
        dialog.set(None);
        Ok(())
    };
    let act = move || {
        let activity = untrack(|| picker.load());
        spawn_local(async move {
            let activity = activity.await;
            if !refusal.is_disposed() {
                refusal.try_set(activity.and_then(switch).err());
            }
        });
    };
    let content = (picker.view(), hint(t("teacher.switch-hint"))).into_any();
    form(content, t("teacher.switch"), refusal, Box::new(act))
}

fn limits(Desk { hosting, dialog, .. }: Desk) -> AnyView {
    let (fields, refusal) = (CapFields::new(hosting.caps.get()), RwSignal::new(None));
    let each = hosting.activity.read().as_ref().map_or(1, Activity::most_calls).max(1);
    let act = move || match untrack(|| fields.read(each)) {
        Ok(caps) => {
            remember(caps);
            hosting.set_caps(caps);
            dialog.set(None);
        }
        Err(cause) => refusal.set(Some(cause)),
    };
    let content = (fields.view(Some(each).into()), hint(t("teacher.limits-hint"))).into_any();
    form(content, t("connect.save"), refusal, Box::new(act))
}

fn closing(Desk { hosting, class, .. }: Desk) -> AnyView {
    let close = move || {
        leave_full_screen();
        hosting.close();
    };
    let to_table = move || {
        let exercise = hosting.table.get_untracked();
        close();
        class.show(exercise);
    };
    view! {
        <p>{t("teacher.close-hint")}</p>
        {hint(t("teacher.table-hint"))}
        <div class="actions">
            {button("", None, t("teacher.just-close"), close)}
            {button("primary", None, t("teacher.close-to-table"), to_table)}
        </div>
    }
    .into_any()
}
