//! The dialog that shows the code.

use std::sync::Arc;

use leptos::prelude::*;
use serde_json::Value;

use crate::t;
use crate::widgets::modal;

pub fn view(_document: Arc<Value>, open: RwSignal<Option<Arc<Value>>>) -> AnyView {
    modal("get-code", t("export.open"), move || open.set(None), ().into_any())
}
