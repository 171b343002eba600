//! The page on which a room is opened. Every choice on it has a default.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::text::Message;
use reflexion_room::activity::Activity;

use super::caps::{CapFields, remember, remembered};
use super::picker::Picker;
use super::reach::Reach;
use crate::connect::connector;
use crate::playground::Playground;
use crate::room::host::{Hosting, Phase};
use crate::room::relay;
use crate::router::{Route, router};
use crate::t;
use crate::widgets::{Icon, button, hint, latest, note};

pub fn setup(hosting: Hosting, playground: Playground) -> AnyView {
    let (picker, caps) = (Picker::new(playground.editor, None), CapFields::new(remembered()));
    let (reach, refusal, router) = (Reach::new(), RwSignal::new(None), router());
    let (activity, site) = (latest(LocalResource::new(move || picker.load())), latest(reach.site));
    let each = Signal::derive(move || Some(activity.read().as_ref()?.as_ref().ok()?.most_calls()));

    let open = move |activity: Activity, site| -> Result<(), Message> {
        let caps = untrack(|| caps.read(activity.most_calls().max(1)))?;
        let (broker, page) = reach.read(site)?;
        remember(caps);
        hosting.open(activity, caps, broker, page);
        Ok(())
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let (activity, known) = (untrack(|| picker.load()), site.get_untracked());
        spawn_local(async move {
            let site = if let Some(Ok(site)) = known { Ok(site) } else { relay::site().await };
            let activity = activity.await;
            // The teacher may have gone elsewhere, or have pressed twice.
            if !refusal.is_disposed() && hosting.phase.get_untracked() == Phase::Closed {
                refusal.set(activity.and_then(|activity| open(activity, site?)).err());
            }
        });
    };
    let failure = move || {
        let cause: Message = refusal.get().or_else(|| hosting.failure.get())?;
        Some(note("bad", cause.to_string()))
    };

    view! {
        <main class="room-setup">
            <form novalidate on:submit=submit>
                <div class="room-head">
                    <div><h2>{t("teacher.title")}</h2><p>{t("teacher.intro")}</p></div>
                    <button type="submit" class="primary" aria-busy=move || (hosting.phase.get() == Phase::Opening).to_string()>
                        {Icon::Screen.view()}
                        <span>{t("teacher.open")}</span>
                    </button>
                </div>
                <div class="problems" role="alert">{failure}</div>
                {picker.view()}
                <div class="room-terms">
                    <section class="card"><h3>{t("teacher.model-and-limits")}</h3>{model()}{caps.view(each)}</section>
                    <section class="card"><h3>{t("teacher.phones")}</h3>{reach.view()}</section>
                </div>
                {button("link", None, t("teacher.earlier"), move || router.go_to(Route::Class))}
            </form>
        </main>
    }
    .into_any()
}

fn model() -> AnyView {
    let connection = connector().connection;
    let said = move || match connection.read().as_ref() {
        Some(it) => {
            note("good", Message::new("teacher.model").with("model", &it.model).to_string())
        }
        None => hint(t("teacher.no-model")),
    };
    said.into_any()
}
