//! Passages from the sources, each folded under its title.

use leptos::prelude::*;
use reflexion_core::record::Passage;

use crate::t;
use crate::widgets::{Icon, hint};

pub(super) fn passages(passages: &[Passage]) -> AnyView {
    if passages.is_empty() {
        return hint(t("passages.none"));
    }
    let passage = |Passage { title, text }: &Passage| {
        view! {
            <li>
                <details>
                    <summary dir="auto">{Icon::Right.view()}<b>{title.clone()}</b><span aria-hidden="true">{reflexion_core::text::excerpt(text, 120)}</span></summary>
                    <p dir="auto">{text.clone()}</p>
                </details>
            </li>
        }
    };
    view! { <ul class="passages">{passages.iter().map(passage).collect_view()}</ul> }.into_any()
}

/// What a grounded judge was shown.
pub(super) fn evidence(found: &[Passage]) -> AnyView {
    view! { <div class="evidence">{hint(t("passages.evidence"))}{passages(found)}</div> }.into_any()
}
