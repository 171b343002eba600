//! Bars and columns. Every value is also there as text.

use leptos::prelude::*;

use crate::widgets::hint;

pub struct Bar {
    pub label: String,
    pub tone: &'static str,
    /// Of the whole width, in thousandths.
    pub length: u32,
    pub value: String,
}

pub fn bars(title: String, bars: Vec<Bar>) -> AnyView {
    let row = |Bar { label, tone, length, value }| {
        view! {
            <li class=tone>
                <span>{label}</span>
                <b>{value}</b>
                <i style=("--length", length.to_string()) />
            </li>
        }
    };
    let rows = view! { <ul class="learn-bars">{bars.into_iter().map(row).collect_view()}</ul> };
    super::parts::exhibit(title, rows.into_any())
}

pub fn figure(content: AnyView, source: String) -> AnyView {
    view! { <figure class="learn-figure">{content}<figcaption>{hint(source)}</figcaption></figure> }
        .into_any()
}

/// A value for each trial, as columns. Those after `reached` are faint; `rule` is a level to beat.
pub struct Columns<'a> {
    pub series: Vec<(&'static str, &'a [u32])>,
    pub top: u32,
    pub shown: fn(u32) -> String,
    pub reached: Signal<usize>,
    pub rule: Signal<u32>,
    pub label: String,
}

pub fn columns(Columns { series, top, shown, reached, rule, label }: Columns) -> AnyView {
    let height = move |value: u32| (value * 1000 / top).to_string();
    let trials = series.iter().map(|(_, values)| values.len()).max().unwrap_or_default();
    let trial = |at: usize| {
        let column = |(tone, values): &(&'static str, &[u32])| {
            let value = *values.get(at)?;
            Some(
                view! { <i class=*tone style=("--length", height(value))><b>{shown(value)}</b></i> },
            )
        };
        let is_later = move || at >= reached.get();
        let is_latest = move || at + 1 == reached.get();
        view! {
            <div class:later=is_later class:latest=is_latest>
                {series.iter().map(column).collect_view()}
                <span>{at + 1}</span>
            </div>
        }
    };
    let values =
        |(_, values): &(_, &[u32])| Vec::from_iter(values.iter().map(|it| shown(*it))).join(", ");
    let label = format!("{label}: {}", Vec::from_iter(series.iter().map(values)).join("; "));
    view! {
        <div class="learn-columns" class:paired={series.len() > 1} role="img" aria-label=label style=("--rule", move || height(rule.get()))>
            {(0..trials).map(trial).collect_view()}
        </div>
    }
    .into_any()
}
