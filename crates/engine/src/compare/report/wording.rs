//! What one version asks otherwise than another.

use serde_json::Value;

use super::diff::{self, Hunk};
use super::t;
use crate::compare::versions::Card;
use reflexion_core::recipe::{Named, Place, edits, template};
use reflexion_core::text::excerpt;

const GIST: usize = 110;
/// What the other parts show, or is the same for every version.
const ELSEWHERE: &str = "/version /title /description /system /messages /prompt /checks /cases \
    /roles/judge /roles/actor/model /roles/actor/connection";

/// Each part that differs, under its title.
pub(super) fn changes(before: &Card, after: &Card) -> Vec<(String, Vec<Hunk>)> {
    let [ours, theirs] = [before, after].map(settings);
    let own = |lines: &[String], other: &[String]| {
        String::from_iter(lines.iter().filter(|it| !other.contains(it)).map(String::as_str))
    };
    let both = |read: fn(&Card) -> String| [read(before), read(after)];
    // A lone connection has no name, and gets one when another is added.
    let actors = [before, after].map(|card| card.plan.actor_of(card.arm));
    let are_named = actors.iter().all(|actor| actor.connection.is_some());
    let models = actors.map(|actor| if are_named { actor.to_string() } else { actor.model });
    let parts = [
        (t("form.system"), both(|card| card.plan.arms[card.arm].recipe.system.clone())),
        (t("turns.title"), both(turns)),
        (t("basis.prompt"), both(|card| card.plan.arms[card.arm].recipe.prompt.clone())),
        (t("versions.schema"), both(schema)),
        (t("versions.model"), models),
        (t("versions.settings"), [own(&ours, &theirs), own(&theirs, &ours)]),
    ];
    let differing = parts.into_iter().filter(|(_, [old, new])| old != new);
    differing.map(|(title, [old, new])| (title, diff::hunks(&old, &new))).collect()
}

/// For two with no [`changes`].
pub(super) fn sameness(before: &Card, after: &Card) -> String {
    let [ours, theirs] = [before, after].map(|card| &card.digest.lineage);
    let are_known = !ours.servers.is_empty() && !theirs.servers.is_empty();
    match are_known && ours.servers != theirs.servers {
        true => t("versions.other-server"),
        false if theirs.afresh => t("versions.drawn-afresh"),
        false => t("versions.same-wording"),
    }
}

/// In a line: the start of its first change, or of its wording if none is `before` it.
pub(super) fn gist(before: Option<&Card>, card: &Card) -> String {
    let line = |text: &str| Vec::from_iter(excerpt(text.trim(), GIST).split_whitespace()).join(" ");
    let Some(before) = before else {
        let recipe = &card.plan.arms[card.arm].recipe;
        return line(&format!("{} {}", recipe.system, recipe.prompt));
    };
    let part = |(title, hunks): &(String, Vec<Hunk>)| {
        let added = hunks.iter().map(|it| ("+", line(&it.added)));
        let removed = hunks.iter().map(|it| ("−", line(&it.removed)));
        match added.chain(removed).find(|(_, text)| !text.is_empty()) {
            Some((sign, text)) => format!("{title}: {sign} {text}"),
            None => title.clone(),
        }
    };
    match &changes(before, card)[..] {
        [] => sameness(before, card),
        all => Vec::from_iter(all.iter().map(part)).join(" · "),
    }
}

fn turns(card: &Card) -> String {
    let turns = card.plan.arms[card.arm].recipe.messages.iter();
    turns
        .map(|it| format!("{}: {}\n", t(&format!("speaker.{}", it.role.name())), it.content))
        .collect()
}

/// The one that it sent, a key a line.
fn schema(card: &Card) -> String {
    match card.digest.plan.recipe.sent_schema() {
        Some(Value::String(text)) => text.clone(),
        Some(schema) => format!("{schema:#}"),
        None => String::new(),
    }
}

/// A line for each setting.
fn settings(card: &Card) -> Vec<String> {
    fn add(lines: &mut Vec<String>, place: Place, value: &Value) {
        match value {
            _ if ELSEWHERE.split(' ').any(|pointer| pointer == place.pointer()) => {}
            Value::Object(keys) => keys.iter().for_each(|(key, it)| add(lines, place.key(key), it)),
            _ => {
                let name = place.to_string();
                let name = name.trim_start_matches("roles.actor.").trim_start_matches("params.");
                lines.push(format!("{name}: {}\n", template::as_text(value)));
            }
        }
    }
    let recipe = &card.plan.arms[card.arm].recipe;
    let (mut document, mut lines) = (edits::from_recipe(recipe), Vec::new());
    document["strategy"] = recipe.strategy.name().into();
    document["repeats"] = card.plan.repeats().into();
    add(&mut lines, Place::root(), &document);
    lines
}
