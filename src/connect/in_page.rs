//! The side of the dialog that is about a model in the page.

use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::connection::Preset;
use reflexion_core::text::Message;

use super::form::{Form, Status};
use super::parts::{disconnect, more_settings, status};
use super::state::connector;
use super::transfer::Transfer;
use crate::browser::in_page::{self, Model, Source, Survey};
use crate::widgets::{Icon, button, hint, icon_button, latest, list, megabytes, progress};
use crate::{t, t_count};

#[derive(Clone, Copy)]
struct Shelf {
    form: Form,
    transfer: Transfer,
    /// What is on the device.
    survey: Memo<Option<Result<Survey, Message>>>,
    removals: Trigger,
}

impl Shelf {
    /// Sees that one of the models is chosen, or says why there are none.
    fn fill_form(self) {
        let chosen = self.form.model.get_untracked();
        match self.survey.get() {
            Some(Ok(survey)) if survey.models.iter().all(|model| model.name != chosen) => {
                self.form.model.set(survey.best().map(|m| m.name.clone()).unwrap_or_default());
            }
            Some(Err(cause)) => self.form.status.set(Status::Mistake(cause)),
            _ => {}
        }
    }

    fn models(self) -> Vec<Model> {
        self.survey.get().and_then(Result::ok).map(|survey| survey.models).unwrap_or_default()
    }

    fn chosen(self) -> Option<Model> {
        self.models().into_iter().find(|model| model.name == *self.form.model.read())
    }

    fn is_busy(self) -> bool {
        self.transfer.title.read().is_some()
    }

    fn get(self, source: Source) {
        self.form.status.set(Status::Idle);
        self.transfer.start(source);
    }

    fn remove(self, name: String) {
        spawn_local(async move {
            let status =
                in_page::remove(&name).await.map_or_else(Status::Mistake, |()| Status::Idle);
            self.form.status.try_set(status);
            self.removals.notify();
        });
    }
}

pub fn view(form: Form, transfer: Transfer) -> AnyView {
    let (connector, removals) = (connector(), Trigger::new());
    let survey = latest(LocalResource::new(move || {
        transfer.ending.track();
        removals.track();
        in_page::survey()
    }));
    let shelf = Shelf { form, transfer, survey, removals };
    Effect::new(move || shelf.fill_form());
    Effect::new(move |earlier: Option<()>| {
        match transfer.ending.get().filter(|_| earlier.is_some()) {
            Some(Ok(name)) => form.model.set(name),
            Some(Err(cause)) => form.status.set(Status::Mistake(cause)),
            None => {}
        }
    });
    let device = move || {
        survey.get()?.ok().map(|survey| match survey.has_gpu {
            true => hint(t("weights.gpu")),
            false => hint(t_count("weights.cpu", survey.threads)),
        })
    };
    let bar = move || {
        let label = |title| Message::new("weights.progress").with("model", title);
        transfer.title.get().map(|title| progress(label(title), transfer.bytes.into()))
    };
    let is_usable =
        Memo::new(move |_| !shelf.is_busy() && shelf.chosen().is_some_and(|m| m.is_here()));
    let wanted = move || shelf.chosen().filter(|model| !model.is_here() && !model.url.is_empty());
    // Download, Cancel and Save are one button, so that it keeps the focus.
    let label = move || match wanted() {
        _ if shelf.is_busy() => t("offline.cancel"),
        Some(Model { size, stored, .. }) => {
            Message::new("weights.download").with("size", megabytes(size - stored)).to_string()
        }
        None => connector.save_label(),
    };
    let act = move |_| match untrack(wanted) {
        _ if transfer.is_under_way() => transfer.cancel(),
        Some(model) => shelf.get(Source::Web(model)),
        None => form.save(connector),
    };

    view! {
        <div class="dialog-body">
            <p>{Preset::InPage.hint().to_string()}</p>
            <div class="weights" role="radiogroup" aria-label=t("connect.model")>
                {list(move || shelf.models(), move |model| row(shelf, model))}
            </div>
            {opener(shelf)}
            {device}
            {more_settings(form)}
            <div class="dialog-foot">
                {bar}
                <div class="diagnosis" role="status">{move || status(form)}</div>
                <div class="actions">
                    {disconnect(connector)}
                    {move || is_usable.get().then(|| button("", None, t("connect.test"), move || form.ask(true)))}
                    <button
                        type="button"
                        class:primary=move || !shelf.is_busy()
                        disabled=move || !is_usable.get() && !shelf.is_busy() && wanted().is_none()
                        on:click=act
                    >
                        {label}
                    </button>
                </div>
            </div>
        </div>
    }
    .into_any()
}

fn row(shelf: Shelf, model: Model) -> AnyView {
    let place = match &model {
        model if model.is_here() => Message::new("weights.here"),
        model if model.url.is_empty() => Message::new("weights.unfinished"),
        model if model.stored > 0.0 => {
            Message::new("weights.begun").with("done", megabytes(model.stored))
        }
        model => Message::new("weights.offered").with("host", &model.host),
    };
    let merit = (!model.url.is_empty())
        .then(|| if model.wants_gpu { t("weights.for-gpu") } else { t("weights.for-cpu") });
    let name = StoredValue::new(model.name);
    let bin = (model.stored > 0.0).then(|| {
        let label = Message::new("weights.remove").with("model", &model.title).to_string();
        icon_button(Icon::Bin, label, move || shelf.remove(name.get_value()))
    });
    let choose = move |_| {
        shelf.form.model.set(name.get_value());
        shelf.form.status.set(Status::Idle);
    };
    view! {
        <fieldset class="weights-row" role="none" disabled=move || shelf.is_busy()>
            <label>
                <input
                    type="radio"
                    name="weights"
                    prop:checked=move || *shelf.form.model.read() == *name.read_value()
                    on:change=choose
                />
                <strong>{model.title}</strong>
                <small>{place.with("size", megabytes(model.size)).to_string()}</small>
                {merit.map(|merit| view! { <small>{merit}</small> })}
            </label>
            {bin}
        </fieldset>
    }
    .into_any()
}

fn opener(shelf: Shelf) -> AnyView {
    let picker = NodeRef::<html::Input>::new();
    let chosen = move |_| {
        let Some(picker) = picker.get_untracked() else { return };
        if let Some(file) = picker.files().and_then(|files| files.get(0)) {
            shelf.get(Source::File(file));
        }
        // Or choosing the same file again would do nothing.
        picker.set_value("");
    };
    view! {
        <button
            type="button"
            class="weights-opener"
            disabled=move || shelf.is_busy()
            on:click=move |_| _ = picker.get_untracked().map(|picker| picker.click())
        >
            {Icon::Plus.view()}
            <span>{t("weights.open")}</span>
        </button>
        <input type="file" hidden accept=".gguf" node_ref=picker on:change=chosen />
    }
    .into_any()
}
