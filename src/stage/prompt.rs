//! The exact prompt of a call, with what the loop put into it highlighted.

use leptos::prelude::*;
use reflexion_core::recipe::Named;
use reflexion_core::record::{Call, ChatMessage, Part};
use reflexion_core::text::Message;
use reflexion_workbench::playback::{self, Segment};

use super::answer::{clipped, plain_box};
use super::handle::Stage;
use crate::later::{Frame, later};
use crate::t;
use crate::widgets::{hint, modal};

const HIGHLIGHTED: [&str; 13] = [
    "attempt",
    "answer",
    "failures",
    "feedback",
    "weaknesses",
    "aspect",
    "lessons",
    "lesson",
    "hints",
    "passages",
    "draft",
    "critiques",
    "done",
];

pub(super) fn dialog(stage: Stage) -> AnyView {
    let frame = Frame::dialog(move || stage.inspected.set(None));
    let open = move |call: Call| later!(in stage: opened(stage: Stage, call: Call), frame);
    (move || stage.inspected.get().map(open)).into_any()
}

fn opened(Stage { inspected, .. }: Stage, call: Call) -> AnyView {
    let title = Message::new(&format!("prompt-title.{}", call.role.name()));
    let title = call.path.trial().map(|trial| title.with("trial", trial).to_string());
    title
        .map(|title| modal("prompt-dialog", title, move || inspected.set(None), body(&call)))
        .into_any()
}

fn body(call: &Call) -> AnyView {
    let request = &call.request;
    let parts = || request.messages.iter().flat_map(|message| &message.parts);
    let legend = HIGHLIGHTED.into_iter().filter(|name| parts().any(|part| part.name == *name));
    let legend =
        legend.map(|name| view! { <mark data-part=name>{t(&format!("part.{name}"))}</mark> });
    let schema =
        request.json_schema.as_ref().filter(|_| was_sent(call, "response_format")).map(|schema| {
            section(t("prompt.schema"), plain_box("answer code", &format!("{schema:#}")))
        });
    let reply =
        call.reply().map(|reply| section(t("prompt.reply"), plain_box("answer", reply.content())));
    let tool = request.tool.as_ref().filter(|_| was_sent(call, "tools")).map(|tool| {
        section(t("prompt.tool"), plain_box("answer code", &format!("{:#}", tool.parameters)))
    });
    let params = (!request.params.is_empty()).then(|| {
        let lines: Vec<_> =
            request.params.iter().map(|(name, it)| format!("{name}: {it}")).collect();
        section(t("params.title"), plain_box("answer code", &lines.join("\n")))
    });
    view! {
        <div class="dialog-body">
            {hint(facts(call).join(" · "))}
            <p class="legend">{legend.collect_view()}</p>
            {request.messages.iter().map(message).collect_view()}
            {params}
            {schema}
            {tool}
            {reply}
        </div>
    }
    .into_any()
}

fn was_sent(call: &Call, parameter: &str) -> bool {
    !call.reply().is_some_and(|reply| reply.went_without(parameter))
}

fn section(title: String, content: AnyView) -> AnyView {
    view! { <h3>{title}</h3> {content} }.into_any()
}

fn message(message: &ChatMessage) -> AnyView {
    let parts: Vec<Part> =
        message.parts.iter().filter(|part| HIGHLIGHTED.contains(&&*part.name)).cloned().collect();
    let spans: Vec<_> = parts.iter().map(|part| part.span).collect();
    let draw = move |Segment { text, mark, .. }| match mark {
        Some(mark) => view! { <mark data-part=parts[mark].name.clone()>{text}</mark> }.into_any(),
        None => text.into_any(),
    };
    let content = clipped("answer sent", playback::marked(&message.content, &spans, None), draw);
    let name = message.name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
    section(t(&format!("speaker.{}", message.role.name())) + &name, content)
}

fn facts(call: &Call) -> Vec<String> {
    let fact = |code, value: Option<String>| {
        value.map(|value| Message::new(code).with("n", value).to_string())
    };
    let (request, reply) = (&call.request, call.reply());
    if request.for_person {
        return vec![t("prompt.for-person")];
    }
    let temperature = request.temperature.filter(|_| was_sent(call, "temperature"));
    let cap = |n: Option<u32>| n.filter(|_| was_sent(call, "max_tokens")).map(|n| n.to_string());
    let usage = reply.and_then(|reply| reply.usage);
    let tokens = match usage.map(|usage| (usage.prompt.zip(usage.completion), usage.total)) {
        Some((Some((sent, written)), _)) => {
            Message::new("prompt.usage").with("sent", sent).with("written", written)
        }
        Some((None, total)) => Message::new("prompt.total").with("n", total),
        None => Message::new("prompt.no-usage"),
    };
    [
        Some(request.served().to_string()),
        fact("prompt.temperature", temperature.map(|n| n.to_string())),
        fact("prompt.cap", cap(request.max_tokens)),
        fact("prompt.answer-cap", cap(request.max_answer_tokens)),
        reply.map(|_| tokens.to_string()),
        fact(
            "prompt.seconds",
            reply.map(|reply| format!("{}.{}", reply.total_ms / 1000, reply.total_ms % 1000 / 100)),
        ),
    ]
    .into_iter()
    .flatten()
    .collect()
}
