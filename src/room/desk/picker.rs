//! Choosing what the room works on.

use leptos::prelude::*;
use reflexion_browser::site;
use reflexion_core::text::Message;
use reflexion_room::activity::{self, Activity, Listed};

use crate::recipe::Editor;
use crate::t;
use crate::widgets::{hint, loaded, unique_id};

/// Stands for the exercise that is open in the Playground.
const OWN: &str = "own";
const FIRST: &str = "prompt";

#[derive(Clone, Copy)]
pub struct Picker {
    chosen: RwSignal<String>,
    /// The exercise that is open in the Playground or else in the room, or why a room cannot work on it.
    own: Memo<Option<Result<Activity, Message>>>,
}

impl Picker {
    /// It starts at `present`, the activity of the open room, or else at the teacher's exercise.
    pub fn new(editor: Editor, present: Option<Activity>) -> Self {
        let running = present.clone().filter(Activity::is_own);
        let own = Memo::new(move |_| {
            if editor.recipe.read().exercise.is_none() {
                return running.clone().map(Ok);
            }
            // A mistake's own words may quote a hidden check.
            Some(match editor.problems.read().is_empty() && editor.yaml_error().is_none() {
                true => Activity::of_exercise(&editor.document.read(), editor.case.get()),
                false => Err(Message::new("teacher.own-broken")),
            })
        });
        let chosen = match present {
            Some(bundled) if !bundled.is_own() => bundled.id(),
            _ if matches!(*own.read_untracked(), Some(Ok(_))) => OWN.into(),
            _ => FIRST.into(),
        };
        Self { chosen: RwSignal::new(chosen), own }
    }

    /// The activity that is chosen at the time of the call, which is tracked.
    pub fn load(self) -> impl Future<Output = Result<Activity, Message>> {
        let id = self.chosen.get();
        let own = self.own.get().filter(|_| id == OWN);
        async move {
            match own {
                Some(own) => own,
                None => activity::load(&id, site::text).await,
            }
        }
    }

    pub fn view(self) -> AnyView {
        let (listed, group) = (LocalResource::new(|| activity::list(site::text)), unique_id());
        let draw = move |all: Vec<Listed>| {
            let cards = |of_levels: bool| {
                let card = |it: &Listed| {
                    let about = (!of_levels).then(|| it.instructions.to_string());
                    self.card(&group, it.id.clone(), it.title.to_string(), about)
                };
                all.iter().filter(|it| it.is_level == of_levels).map(card).collect_view()
            };
            let own = match self.own.get() {
                Some(Ok(own)) => {
                    self.card(&group, OWN.into(), own.title().to_string(), Some(t("teacher.own")))
                }
                Some(Err(cause)) => hint(
                    Message::new("teacher.own-refused").with_message("cause", cause).to_string(),
                ),
                None => hint(t("teacher.own-none")),
            };
            view! {
                <div class="activity-cards">{cards(false)}</div>
                <p class="activity-kind">{t("teacher.levels")}</p>
                <div class="activity-cards levels">{cards(true)}</div>
                {own}
            }
            .into_any()
        };
        view! {
            <fieldset class="activities">
                <legend>{t("teacher.activity")}</legend>
                {loaded(listed, || hint(t("action.loading")), draw)}
            </fieldset>
        }
        .into_any()
    }

    fn card(self, group: &str, id: String, title: String, about: Option<String>) -> AnyView {
        let (own, name, more) = (id.clone(), unique_id(), unique_id());
        view! {
            <label class="activity-card">
                <input
                    type="radio"
                    name=group.to_owned()
                    aria-labelledby=name.clone()
                    aria-describedby=about.is_some().then(|| more.clone())
                    prop:checked=move || *self.chosen.read() == own
                    on:change=move |_| self.chosen.set(id.clone())
                />
                <strong id=name.clone() dir="auto">{title}</strong>
                {about.clone().map(|about| view! { <span class="hint" id=more.clone()>{about}</span> })}
            </label>
        }
        .into_any()
    }
}
