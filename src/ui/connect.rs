//! The dialog that connects a model.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion::browser::{connections, runner};
use reflexion::openai::{Connection, Diagnosis, DiagnosisKind, Preset, normalise_base_url};
use reflexion::recipe::Named;
use reflexion::text::Message;

use super::state::{App, Intent, app};
use super::t;
use super::widgets::{button, checkbox, fold, hint, labelled, modal, note, select};

const SILENCE_SECONDS: std::ops::RangeInclusive<u32> = 1..=3600;

#[derive(Clone)]
enum Status {
    Idle,
    Asking,
    Mistake(Message),
    Tested(Diagnosis),
}

#[derive(Clone, Copy)]
struct Form {
    preset: RwSignal<Preset>,
    url: RwSignal<String>,
    key: RwSignal<String>,
    remember: RwSignal<bool>,
    model: RwSignal<String>,
    silence: RwSignal<String>,
    models: RwSignal<Vec<String>>,
    status: RwSignal<Status>,
}

impl Form {
    fn new(saved: Option<Connection>) -> Self {
        let url = saved.as_ref().map_or(Preset::OpenAi.base_url(), |saved| &saved.base_url);
        let silence = saved
            .as_ref()
            .map_or(Connection::DEFAULT_SILENCE_SECONDS, |saved| saved.silence_seconds);
        Self {
            preset: RwSignal::new(Preset::of(url)),
            url: RwSignal::new(url.to_owned()),
            key: RwSignal::new(connections::key_for(url)),
            remember: RwSignal::new(connections::is_remembered(url)),
            silence: RwSignal::new(silence.to_string()),
            model: RwSignal::new(saved.map(|saved| saved.model).unwrap_or_default()),
            models: RwSignal::default(),
            status: RwSignal::new(Status::Idle),
        }
    }

    /// A key never follows a change of address: the field takes the one saved for the new address.
    fn set_url(self, text: String) {
        let (old, new) = (normalise_base_url(&self.url.get_untracked()), normalise_base_url(&text));
        if old != new {
            let new = new.unwrap_or_default();
            self.key.set(connections::key_for(&new));
            self.remember.set(connections::is_remembered(&new));
            self.preset.set(Preset::of(&text));
            self.models.set(Vec::new());
            self.status.set(Status::Idle);
        }
        self.url.set(text);
    }

    fn choose(self, preset: Preset) {
        self.key.set(String::new());
        self.set_url(preset.base_url().to_owned());
        self.preset.set(preset);
        self.model.set(String::new());
    }

    fn connection(self) -> Result<Connection, Message> {
        let mut connection = Connection::new(&self.url.get(), &self.model.get(), &self.key.get())?;
        let silence = self
            .silence
            .read()
            .trim()
            .parse()
            .ok()
            .filter(|seconds| SILENCE_SECONDS.contains(seconds));
        connection.silence_seconds = silence.ok_or_else(|| {
            Message::new("connect.bad-silence").with("max", SILENCE_SECONDS.end())
        })?;
        Ok(connection)
    }

    fn checked(self) -> Option<Connection> {
        untrack(|| self.connection())
            .map_err(|mistake| self.status.set(Status::Mistake(mistake)))
            .ok()
    }

    /// Lists the server's models and, if `test`, makes one small call. A failed list blocks nothing.
    fn ask(self, test: bool) {
        let Some(mut connection) = self.checked() else { return };
        self.status.set(Status::Asking);
        // By the time that the server answers, the dialog may be closed or about another server.
        let url = self.url.get_untracked();
        let current = move || self.url.try_get_untracked().as_ref() == Some(&url);
        spawn_local(async move {
            let listed = runner::list_models(connection.clone()).await;
            if !current() {
                return;
            }
            let models = listed.clone().unwrap_or_default();
            if let ([only], true) = (&models[..], connection.model.is_empty()) {
                connection.model = only.clone();
                self.model.set(only.clone());
            }
            self.models.set(models);
            let status = match listed {
                _ if test => runner::test_connection(connection)
                    .await
                    .map_or_else(Status::Mistake, Status::Tested),
                Ok(models) if models.is_empty() => {
                    Status::Mistake(Message::new("connect.no-models"))
                }
                Ok(_) => Status::Idle,
                Err(cause) => Status::Mistake(cause),
            };
            if current() {
                self.status.set(status);
            }
        });
    }

    fn save(self, app: App, intent: Intent) {
        let Some(connection) = self.checked() else { return };
        if connection.model.is_empty() {
            return self.status.set(Status::Mistake(Message::new("connect.no-model")));
        }
        connections::save(&connection, &self.key.get_untracked(), self.remember.get_untracked());
        app.connection.set(Some(connection));
        app.connecting.set(None);
        match intent {
            Intent::Connect => {}
            Intent::Run => app.run(),
            Intent::GoOn => app.go_on(),
            Intent::Fork => app.fork(),
            Intent::Compare | Intent::Resume | Intent::Rerun => app.compare(intent),
        }
    }
}

pub fn dialog() -> AnyView {
    let app = app();
    let open = move |intent| {
        modal("connect", t("connect.title"), move || app.connecting.set(None), form(app, intent))
    };
    (move || app.connecting.get().map(open)).into_any()
}

fn form(app: App, intent: Intent) -> AnyView {
    runner::warm_up();
    let form = Form::new(app.connection.get_untracked());
    let presets =
        Preset::ALL.iter().map(|preset| (preset.name().to_owned(), preset.label())).collect();
    let preset = Signal::derive(move || form.preset.get().name().to_owned());
    let choose = move |name: String| form.choose(Preset::parse(&name).unwrap_or(Preset::Custom));
    let setter = |signal: RwSignal<String>| Box::new(move |text| signal.set(text));
    let picker = move || {
        let models = form.models.get();
        let listed = models.iter().map(|model| (model.clone(), model.clone()));
        let options = [(String::new(), super::t_count("connect.pick", models.len()))]
            .into_iter()
            .chain(listed)
            .collect();
        let list = |id| select(id, options, form.model.into(), move |model| form.model.set(model));
        (!models.is_empty()).then(|| labelled("bare", t("connect.models"), list))
    };
    let disconnect = app.connection.get_untracked().map(|connection| {
        button("quiet", None, t("connect.forget"), move || {
            connections::forget(&connection.base_url);
            app.connection.set(None);
            app.connecting.set(None);
        })
    });
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        form.save(app, intent);
    };

    view! {
        <form class="dialog-body" novalidate on:submit=submit>
            {labelled("", t("connect.provider"), |id| select(id, presets, preset, choose))}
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
            {fold(t("connect.more"), false.into(), input(t("connect.silence"), "text", form.silence, setter(form.silence)))}
            <div class="dialog-foot">
                <div class="diagnosis" role="status">{move || status(form)}</div>
                <div class="actions">
                    {disconnect}
                    {button("", None, t("connect.test"), move || form.ask(true))}
                    <button type="submit" class="primary">
                        {if intent == Intent::Connect { t("connect.save") } else { t("connect.save-and-run") }}
                    </button>
                </div>
            </div>
        </form>
    }
    .into_any()
}

fn input(
    label: String,
    kind: &'static str,
    value: RwSignal<String>,
    typed: Box<dyn Fn(String)>,
) -> AnyView {
    labelled("", label, |id| {
        view! {
            <input
                id=id
                type=kind
                autocomplete="off"
                autocapitalize="none"
                spellcheck="false"
                prop:value=value
                on:input=move |event| typed(event_target_value(&event))
            />
        }
        .into_any()
    })
}

fn status(form: Form) -> Option<AnyView> {
    Some(match form.status.get() {
        Status::Idle => return None,
        Status::Asking => note("quiet", t("connect.asking")),
        Status::Mistake(mistake) => note("bad", mistake.to_string()),
        Status::Tested(Diagnosis { kind, summary, fix, suggested_url }) => {
            // The same server at its right path, chosen by the person: here the key does go along.
            let adopt = suggested_url.map(|url| {
                button(
                    "",
                    None,
                    Message::new("connect.use-url").with("url", &url).to_string(),
                    move || {
                        form.url.set(url.clone());
                        form.ask(true);
                    },
                )
            });
            view! {
                <div data-diagnosis=kind.name()>
                    {note(if kind == DiagnosisKind::Connected { "good" } else { "bad" }, summary.to_string())}
                    {fix.map(|fix| view! { <p class="fix">{fix.to_string()}</p> })}
                    {adopt}
                </div>
            }
            .into_any()
        }
    })
}
