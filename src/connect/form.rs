//! What the dialog holds about a connection, and what can be done with that.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::connection::{Connection, Connections, Diagnosis, Preset, normalise_base_url};
use reflexion_core::text::Message;

use super::state::Connector;
use crate::browser::sign_in;
use crate::browser::storage::connections;
use crate::browser::workers::runner;

const SILENCE_SECONDS: std::ops::RangeInclusive<u32> = 1..=3600;

#[derive(Clone)]
pub enum Status {
    Idle,
    Asking,
    SigningIn,
    SignedIn,
    Mistake(Message),
    Tested(Diagnosis),
}

/// The connection that the dialog is about.
#[derive(Clone, PartialEq)]
pub enum Subject {
    /// By its base URL.
    Saved(String),
    /// With the name that a recipe wants for it, if one does.
    New(Option<String>),
}

impl Subject {
    pub fn base_url(&self) -> Option<&str> {
        match self {
            Self::Saved(base_url) => Some(base_url),
            Self::New(_) => None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Form {
    subject: StoredValue<Subject>,
    /// The connections that it is not about.
    others: StoredValue<Vec<Connection>>,
    pub name: RwSignal<String>,
    pub preset: RwSignal<Preset>,
    pub url: RwSignal<String>,
    pub key: RwSignal<String>,
    pub remember: RwSignal<bool>,
    pub model: RwSignal<String>,
    pub silence: RwSignal<String>,
    pub models: RwSignal<Vec<String>>,
    pub status: RwSignal<Status>,
}

impl Form {
    /// About the `saved` connection, or else the server at `url`.
    pub fn new(
        subject: Subject,
        others: Vec<Connection>,
        saved: Option<Connection>,
        url: &str,
    ) -> Self {
        let url = saved.as_ref().map_or(url, |saved| &saved.base_url);
        let silence = saved
            .as_ref()
            .map_or(Connection::DEFAULT_SILENCE_SECONDS, |saved| saved.silence_seconds);
        let name = match (&saved, &subject) {
            (Some(saved), _) => saved.name.clone(),
            (_, Subject::New(Some(wanted))) => wanted.clone(),
            _ => Connection::suggested_name(url, &others),
        };
        Self {
            subject: StoredValue::new(subject),
            others: StoredValue::new(others),
            name: RwSignal::new(name),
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

    /// Whether there are others to tell it from, or a recipe that asks for it.
    pub fn needs_name(self) -> bool {
        !self.others.read_value().is_empty() || self.is_wanted()
    }

    fn is_wanted(self) -> bool {
        matches!(*self.subject.read_value(), Subject::New(Some(_)))
    }

    /// A key never follows a change of address: the field takes the one saved for the new address.
    pub fn set_url(self, text: String) {
        let (old, new) = (normalise_base_url(&self.url.get_untracked()), normalise_base_url(&text));
        if old != new {
            let new = new.unwrap_or_default();
            self.key.set(connections::key_for(&new));
            self.remember.set(connections::is_remembered(&new));
            self.preset.set(Preset::of(&text));
            self.models.set(Vec::new());
            self.status.set(Status::Idle);
        }
        // A name that was only suggested follows the provider.
        let suggested = |url: &str| Connection::suggested_name(url, &self.others.read_value());
        if !self.is_wanted() && self.name.get_untracked() == suggested(&self.url.get_untracked()) {
            self.name.set(suggested(&text));
        }
        self.url.set(text);
    }

    pub fn choose(self, preset: Preset) {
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
    pub fn ask(self, test: bool) {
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

    /// Leaves for OpenRouter, unless that would end a run.
    pub fn sign_in(self, is_running: bool) {
        if is_running {
            return self.status.set(Status::Mistake(Message::new("sign-in.running")));
        }
        let remember = self.remember.get_untracked();
        connections::note_edited(self.subject.read_value().base_url());
        spawn_local(async move {
            if let Err(cause) = sign_in::start(remember).await {
                self.status.try_set(Status::Mistake(cause));
            }
        });
    }

    /// Takes up the key that the person has come back with, and lists the models for it.
    pub fn finish_signing_in(self, back: sign_in::Return) {
        let url = Preset::OpenRouter.base_url();
        self.status.set(Status::SigningIn);
        let current = move || self.url.try_get_untracked().is_some_and(|shown| shown == url);
        spawn_local(async move {
            let finished = back.finish().await;
            if !current() {
                return;
            }
            if let Err(cause) = finished {
                return self.status.set(Status::Mistake(cause));
            }
            self.key.set(connections::key_for(url));
            self.remember.set(connections::is_remembered(url));
            self.status.set(Status::SignedIn);
            let Some(connection) = self.checked() else { return };
            let models = runner::list_models(connection).await.unwrap_or_default();
            if current() {
                // Whoever signs in has most likely bought no credit.
                let (free, paid) = models.into_iter().partition(|id| id.ends_with(":free"));
                self.models.set([free, paid].into_iter().flat_map(|ids: Vec<_>| ids).collect());
            }
        });
    }

    pub fn save(self, connector: Connector) {
        let Some(mut connection) = self.checked() else { return };
        if connection.model.is_empty() {
            return self.status.set(Status::Mistake(Message::new("connect.no-model")));
        }
        let (base_url, subject) = (connection.base_url.clone(), self.subject.get_value());
        connection.name = match self.name.get_untracked().trim() {
            "" => Connection::suggested_name(&base_url, &self.others.read_value()),
            name => name.to_owned(),
        };
        match Connections::with(untrack(|| connector.connections()), subject.base_url(), connection)
        {
            Ok(all) => {
                connector.keep(all);
                let remember = self.remember.get_untracked();
                connections::save_key(&base_url, &self.key.get_untracked(), remember);
                connector.saved();
            }
            Err(mistake) => self.status.set(Status::Mistake(mistake)),
        }
    }
}
