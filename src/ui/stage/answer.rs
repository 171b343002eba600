//! An answer with its failures marked in it, and the list of what the checks said.

use leptos::prelude::*;
use reflexion::playback::{self, Changes, Edit, Line, LineKind, Segment};
use reflexion::recipe::Check;
use reflexion::record::{Span, Verdict};
use reflexion::text::Message;

use crate::ui::t;
use crate::ui::widgets::{Icon, button};

/// Laying out a whole 2 MB reply would stall the page, so the rest waits for a click.
const SHOWN_AT_FIRST: usize = 20_000;

pub fn answer_box(answer: &str, verdicts: &[Verdict], changes: Option<&Changes>) -> AnyView {
    let findings = verdicts.iter().flat_map(|verdict| &verdict.findings);
    let (mut marks, reasons): (Vec<Span>, Vec<String>) =
        findings.filter_map(|finding| Some((finding.span?, finding.message.to_string()))).unzip();
    marks.extend(verdicts.iter().filter_map(|verdict| verdict.used));

    let segment = move |Segment { text, edit, mark, .. }| {
        let (class, title) = match mark.map(|mark| reasons.get(mark)) {
            Some(Some(reason)) => (Some("failure"), Some(reason.clone())),
            Some(None) => (Some("used"), Some(t("answer.used"))),
            None => (None, None),
        };
        match edit {
            Edit::Removed => view! { <del>{text}</del> }.into_any(),
            Edit::Added => view! { <ins class=class title=title>{text}</ins> }.into_any(),
            Edit::Kept => view! { <span class=class title=title>{text}</span> }.into_any(),
        }
    };
    let looks_like_data = answer.trim_start().starts_with(['{', '['])
        || answer.contains("```")
        || verdicts.iter().any(|v| v.used.is_some());
    clipped(
        if looks_like_data { "answer code" } else { "answer" },
        playback::marked(answer, &marks, changes),
        segment,
    )
}

/// A box of text that scrolls, drawn in full only once that is asked for.
pub(super) fn clipped(
    class: &'static str,
    segments: Vec<Segment>,
    draw: impl Fn(Segment) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let total: usize = segments.iter().map(|segment| segment.text.chars().count()).sum();
    let limit = RwSignal::new(SHOWN_AT_FIRST);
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
    view! { <div class=class tabindex="0" dir="auto">{content}</div> {rest} }.into_any()
}

pub(super) fn plain_box(class: &'static str, text: &str) -> AnyView {
    clipped(class, playback::marked(text, &[], None), |segment| segment.text.into_any())
}

/// `before` are the same checks' verdicts on an earlier attempt.
pub fn verdict_list(checks: &[Check], verdicts: &[Verdict], before: &[Verdict]) -> AnyView {
    let line = |Line { kind, lead, text }| {
        let (class, icon, said) = match kind {
            LineKind::Passed | LineKind::Fixed => ("good", Icon::Tick, t("line.passed")),
            LineKind::Failed => ("bad", Icon::Cross, t("line.failed")),
            LineKind::Error => ("warn", Icon::Warning, t("line.error")),
            LineKind::Note => ("quiet", Icon::Info, t("line.note")),
        };
        view! { <li class=class>{icon.view()}<span class="unseen">{said}" "</span><span><b>{lead}</b>{text}</span></li> }
    };
    let lines = playback::check_lines(checks, verdicts, before);
    view! { <ul class="verdicts">{lines.into_iter().map(line).collect_view()}</ul> }.into_any()
}
