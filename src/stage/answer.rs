//! An answer with its failures marked in it.

use leptos::prelude::*;
use reflexion_core::recipe::{Language, Named};
use reflexion_core::record::{Span, Verdict};
use reflexion_core::text::Message;
use reflexion_workbench::playback::{self, Changes, Edit, Segment};

use crate::t;
use crate::widgets::button;

/// In characters. Laying out a longer text would stall the page, so all but its opening waits for a click.
const SHOWN_WHOLE: usize = 10_000;
const OPENING: usize = 2_000;
/// Coloured code is many elements, and each costs more than its text.
const OPENING_SEGMENTS: usize = 300;

pub fn answer_box(
    answer: &str,
    verdicts: &[Verdict],
    changes: Option<&Changes>,
    language: Option<Language>,
) -> AnyView {
    let findings = verdicts.iter().flat_map(|verdict| &verdict.findings);
    let (mut marks, reasons): (Vec<Span>, Vec<String>) =
        findings.filter_map(|finding| Some((finding.span?, finding.message.to_string()))).unzip();
    // Code stands out by its colours.
    marks.extend(verdicts.iter().filter_map(|v| v.used.filter(|_| v.code.is_none())));

    let segment = move |Segment { text, edit, mark, token }| {
        let (class, title) = match mark.map(|mark| reasons.get(mark)) {
            Some(Some(reason)) => (Some("failure"), Some(reason.clone())),
            Some(None) => (Some("used"), Some(t("answer.used"))),
            None => (None, None),
        };
        let text = view! { <span data-token=token.map(Named::name)>{text}</span> };
        match edit {
            Edit::Removed => view! { <del>{text}</del> }.into_any(),
            Edit::Added => view! { <ins class=class title=title>{text}</ins> }.into_any(),
            Edit::Kept => view! { <span class=class title=title>{text}</span> }.into_any(),
        }
    };
    let end = answer.char_indices().nth(SHOWN_WHOLE).map_or(answer.len(), |(at, _)| at);
    let tokens = playback::highlight_reply(&answer[..end], language);
    let looks_like_data = answer.trim_start().starts_with(['{', '['])
        || answer.contains("```")
        || !tokens.is_empty()
        || verdicts.iter().any(|v| v.used.is_some());
    clipped(
        if looks_like_data { "answer code" } else { "answer" },
        playback::coloured(playback::marked(answer, &marks, changes), &tokens),
        segment,
    )
}

/// A box of text that scrolls, drawn in full only once that is asked for.
pub(super) fn clipped(
    class: &'static str,
    segments: Vec<Segment>,
    draw: impl Fn(Segment) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let lengths = segments.iter().map(|segment| segment.text.chars().count());
    let total: usize = lengths.clone().sum();
    let opening = OPENING.min(lengths.take(OPENING_SEGMENTS).sum());
    let limit = RwSignal::new(if total <= SHOWN_WHOLE { total } else { opening });
    let opens_blank = segments.first().is_some_and(|first| first.text.starts_with('\n'));
    let draw: Box<dyn Fn(Segment) -> AnyView + Send + Sync> = Box::new(draw);
    let content = move || {
        let mut left = limit.get();
        let within = segments.iter().map_while(|segment| {
            let text: String = segment.text.chars().take(left).collect();
            left -= text.chars().count();
            (!text.is_empty()).then(|| draw(Segment { text, ..*segment }))
        });
        within.collect_view()
    };
    let rest = move || {
        let label = Message::new("answer.show-all").with("count", total).to_string();
        (limit.get() < total).then(|| button("link", None, label, move || limit.set(total)))
    };
    view! { <div class=class data-opens-blank=opens_blank tabindex="0" dir="auto">{content}</div> {rest} }.into_any()
}

pub(super) fn plain_box(class: &'static str, text: &str) -> AnyView {
    clipped(class, playback::marked(text, &[], None), |segment| segment.text.into_any())
}
