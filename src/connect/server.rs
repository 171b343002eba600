//! The side of the dialog that is about a server.

use leptos::prelude::*;
use reflexion_core::connection::Preset;
use reflexion_core::recipe::Named;

use super::form::Form;
use super::parts::{disconnect, input, more_settings, status};
use super::state::connector;
use crate::widgets::{button, checkbox, hint, labelled, select};
use crate::{t, t_count};

pub fn view(form: Form, is_running: Signal<bool>) -> AnyView {
    let connector = connector();
    let servers = Preset::ALL.iter().filter(|preset| **preset != Preset::InPage);
    let presets = servers.map(|preset| (preset.name().to_owned(), preset.label())).collect();
    let preset = Signal::derive(move || form.preset.get().name().to_owned());
    let choose = move |name: String| form.choose(Preset::parse(&name).unwrap_or(Preset::Custom));
    let setter = |signal: RwSignal<String>| Box::new(move |text| signal.set(text));
    let picker = move || {
        let models = form.models.get();
        let listed = models.iter().map(|model| (model.clone(), model.clone()));
        let options = [(String::new(), t_count("connect.pick", models.len()))]
            .into_iter()
            .chain(listed)
            .collect();
        let list = |id| select(id, options, form.model.into(), move |model| form.model.set(model));
        (!models.is_empty()).then(|| labelled("bare", t("connect.models"), list))
    };
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        form.save(connector);
    };

    view! {
        <form class="dialog-body" novalidate on:submit=submit>
            <div class="beside provider">
                {labelled("", t("connect.provider"), |id| select(id, presets, preset, choose))}
                {button("", None, t("sign-in.start"), move || form.sign_in(is_running.get_untracked()))}
            </div>
            {move || hint(form.preset.get().hint().to_string())}
            {input(t("connect.url"), "url", form.url, Box::new(move |text| form.set_url(text)))}
            {input(t("connect.key"), "password", form.key, setter(form.key))}
            {checkbox(t("connect.remember"), form.remember.into(), move |on| form.remember.set(on))}
            {hint(t("connect.key-hint"))}
            <div class="beside">
                {input(t("connect.model"), "text", form.model, setter(form.model))}
                {button("", None, t("connect.list"), move || form.ask(false))}
            </div>
            {picker}
            {more_settings(form)}
            <div class="dialog-foot">
                <div class="diagnosis" role="status">{move || status(form)}</div>
                <div class="actions">
                    {disconnect(connector)}
                    {button("", None, t("connect.test"), move || form.ask(true))}
                    <button type="submit" class="primary">{connector.save_label()}</button>
                </div>
            </div>
        </form>
    }
    .into_any()
}
