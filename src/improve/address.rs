//! What the address bar says is on show, so that a reload comes back to it.

use leptos::prelude::*;

use crate::router::Route;

#[derive(Clone, PartialEq)]
pub enum Address {
    Recording,
    /// Before the start: for the recipe of this experiment, or else of Compare's forms.
    New(Option<String>),
    Saved(String),
}

impl Address {
    /// `None` in another view.
    pub(super) fn current() -> Option<Self> {
        let hash = window().location().hash().ok()?;
        let rest = hash.strip_prefix(Route::Improve.hash())?.trim_matches('/');
        let decoded = |id: &str| js_sys::decode_uri_component(id).map_or(id.into(), String::from);
        Some(match (rest, rest.strip_prefix("from/")) {
            ("", _) => Self::Recording,
            ("new", _) => Self::New(None),
            (_, Some(experiment)) => Self::New(Some(decoded(experiment))),
            (id, None) => Self::Saved(decoded(id)),
        })
    }

    pub fn hash(&self) -> String {
        let (start, encoded) = (Route::Improve.hash(), js_sys::encode_uri_component);
        match self {
            Self::Recording => start.to_owned(),
            Self::New(None) => format!("{start}/new"),
            Self::New(Some(experiment)) => format!("{start}/from/{}", encoded(experiment)),
            Self::Saved(id) => format!("{start}/{}", encoded(id)),
        }
    }

    pub fn visit(&self) {
        _ = window().location().set_hash(&self.hash());
    }

    pub(super) fn link(&self, label: String) -> AnyView {
        view! { <a class="improve-link" href=self.hash()>{label}</a> }.into_any()
    }
}
