//! The activities that a teacher can pick. `fetch` gives the text of a file beside the page.

use super::bundled::{Bundled, Kind};
use super::{Activity, Source};
use reflexion_core::recipe::{Recipe, json};
use reflexion_core::record::Record;
use reflexion_core::text::{self, Message};
use reflexion_workbench::learn::game::{LEVELS, Level};

const READY_MADE: [Kind; 3] = [Kind::Prompt, Kind::Lesson, Kind::Check];
const CANDIDATES: &str = "room/lesson/candidates.json";

#[derive(Clone, Debug, PartialEq)]
pub struct Listed {
    pub id: String,
    pub title: Message,
    /// What attendees are asked to do.
    pub instructions: Message,
    /// It is a level of the lesson game, and not one of the ready-made exercises.
    pub is_level: bool,
}

/// The ready-made exercises, and then the lesson game's levels.
pub async fn list(
    fetch: impl AsyncFn(&str) -> Result<String, Message>,
) -> Result<Vec<Listed>, Message> {
    let levels = levels(&fetch).await?.into_iter().map(|level| Kind::Level(level.id));
    let listed = |kind: Kind| Listed {
        id: kind.id(),
        title: kind.words("title"),
        instructions: kind.words("do"),
        is_level: matches!(kind, Kind::Level(_)),
    };
    Ok(READY_MADE.into_iter().chain(levels).map(listed).collect())
}

/// The activity with this [`Listed::id`].
pub async fn load(
    id: &str,
    fetch: impl AsyncFn(&str) -> Result<String, Message>,
) -> Result<Activity, Message> {
    let recipe = async |path: String| -> Result<Recipe, Message> {
        Ok(Recipe::read_unchecked(&json::parse(&fetch(&path).await?)?))
    };
    let bundled = if let Some(kind) = READY_MADE.into_iter().find(|kind| kind.id() == id) {
        let candidates = match kind {
            Kind::Lesson => json::convert(json::parse(&fetch(CANDIDATES).await?)?)?,
            _ => Vec::new(),
        };
        let recipe = recipe(format!("room/{id}/recipe.json")).await?;
        Bundled { kind, recipe, first: None, candidates }
    } else {
        let is_meant = |level: &Level| Kind::Level(level.id.clone()).id() == id;
        let unknown = || Message::new("activity.unknown").with("id", text::excerpt(id, 40));
        let level = levels(&fetch).await?.into_iter().find(is_meant).ok_or_else(unknown)?;
        let first = fetch(&format!("{}/recording.json", level.first_attempt())).await?;
        Bundled {
            recipe: recipe(level.recipe_path()).await?,
            first: Some(Record::read(&first)?),
            candidates: level.lessons.into_iter().map(|offer| offer.text).collect(),
            kind: Kind::Level(level.id),
        }
    };
    Ok(Activity(Source::Bundled(Box::new(bundled))))
}

async fn levels(
    fetch: &impl AsyncFn(&str) -> Result<String, Message>,
) -> Result<Vec<Level>, Message> {
    json::convert(json::parse(&fetch(LEVELS).await?)?)
}
