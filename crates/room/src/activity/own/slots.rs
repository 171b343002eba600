//! The fields that an exercise's open parts come to on a phone, and where each is written.
//!
//! No field names a model, a parameter, a judge, a pattern or code, and none adds a trial. So an
//! entry cannot pick what is paid for, or give the host anything slow to do.

use serde_json::{Value, json};

use crate::activity::templates::without_comments;
use crate::activity::{Choice, Field, FieldKind, LESSON, fields};
use reflexion_core::recipe::exercise::Lock;
use reflexion_core::recipe::prompts::Prompt;
use reflexion_core::recipe::{MemoryKind, Named, Place, Recipe, Strategy, edits};
use reflexion_core::text::{Arg, Message};

/// In characters: what a text may have beyond the teacher's, before rounding up.
const ROOM_TO_WRITE: usize = 1000;
/// In characters. A longer text of the teacher's is no field for a phone.
pub const LONGEST_START: usize = 3000;
const MAX_PHRASES: usize = 10;
const LARGEST_MEMORY: u32 = 5;

pub struct Slot {
    pub field: Field,
    pub target: Target,
}

pub enum Target {
    /// The prompt or the system prompt.
    Wording(&'static str),
    Role(Prompt),
    /// One further visible check of this type for each line.
    Phrases(&'static str),
    Setting(&'static str),
    /// It goes into no recipe, but is said when the run asks for it.
    Lesson,
}

impl Target {
    /// What the loop fills in, if its text is a template.
    pub fn parts(&self) -> Option<&'static [&'static str]> {
        match self {
            Self::Wording(_) | Self::Phrases(_) => Some(&[]),
            Self::Role(prompt) => Some(prompt.parts()),
            Self::Setting(_) | Self::Lesson => None,
        }
    }

    fn place(&self) -> Option<Place> {
        match self {
            Self::Wording(pointer) | Self::Setting(pointer) => Some(Place::at(pointer)),
            Self::Role(prompt) => Some(Place::at(prompt.pointer())),
            Self::Phrases(_) => Some(Place::at("/checks")),
            Self::Lesson => None,
        }
    }

    pub fn holds(&self, place: &Place) -> bool {
        self.place().is_some_and(|own| own.contains(place))
    }

    pub fn write(&self, document: &mut Value, typed: &str, start: &str) -> Result<(), Message> {
        let Some(place) = self.place() else { return fields::lesson(typed).map(drop) };
        match self {
            // A default prompt stays one, and so follows the strategy.
            _ if typed == start => {}
            Self::Phrases(kind) => {
                let phrases =
                    Vec::from_iter(typed.lines().map(str::trim).filter(|it| !it.is_empty()));
                if phrases.len() > MAX_PHRASES {
                    return Err(Message::new("entry.many-lines").with("limit", MAX_PHRASES));
                }
                for phrase in phrases {
                    edits::append(document, &place, json!({ "type": kind, "value": phrase }));
                }
            }
            Self::Setting(_) => {
                place
                    .set(document, typed.parse::<u32>().map_or_else(|_| typed.into(), Value::from));
            }
            Self::Wording("/system") => place.set(document, typed.into()),
            _ if typed.trim().is_empty() => return Err(Message::new("entry.empty")),
            _ => place.set(document, typed.into()),
        }
        Ok(())
    }
}

/// The slots of an attendee's copy, the main one first.
pub fn of(recipe: &Recipe) -> Vec<Slot> {
    let open = recipe.open_parts();
    let text = |key, label, start: &str, target| {
        let length = start.chars().count();
        let limit = (length + ROOM_TO_WRITE).next_multiple_of(500);
        let field = Field::text(key, label, Arg::Text(start.into()), limit);
        (length <= LONGEST_START).then_some(Slot { field, target })
    };
    let role = |key, label, prompt| text(key, label, recipe.template(prompt), Target::Role(prompt));
    let short = |key, label, target| {
        Some(Slot {
            field: Field::text(key, label, Arg::Text(String::new()), fields::SHORT),
            target,
        })
    };
    let writes_lesson = recipe.roles.reflector.human && recipe.uses(Prompt::Reflector);

    let mut parts = Vec::new();
    if writes_lesson {
        parts.push(vec![short(LESSON, Message::new("activity.lesson.field"), Target::Lesson)]);
    }
    const ORDER: [Lock; 8] = {
        use Lock::*;
        [Prompt, System, Reflector, Checks, Actor, Strategy, Stop, Memory]
    };
    parts.extend(ORDER.into_iter().filter(|lock| open.contains(lock)).map(|lock| match lock {
        Lock::Prompt => {
            let label = Message::new("slot.prompt");
            vec![text(
                "prompt",
                label,
                &without_comments(&recipe.prompt),
                Target::Wording("/prompt"),
            )]
        }
        Lock::System => {
            let label = Message::new("sheet.system");
            vec![text(
                "system",
                label,
                &without_comments(&recipe.system),
                Target::Wording("/system"),
            )]
        }
        Lock::Reflector if recipe.uses(Prompt::Reflector) && !writes_lesson => {
            vec![role("reflector", Message::new("slot.reflector"), Prompt::Reflector)]
        }
        Lock::Actor => vec![role("actor", Message::new("slot.actor"), Prompt::Actor)],
        Lock::Checks => vec![
            short("contains", Message::new("slot.contains"), Target::Phrases("icontains")),
            short("lacks", Message::new("slot.lacks"), Target::Phrases("not-icontains")),
        ],
        Lock::Strategy => {
            let named = |strategy: Strategy| Choice {
                value: strategy.name().into(),
                label: Arg::Message(Message::new(&format!("strategy.{}", strategy.name()))),
            };
            let all = strategies(recipe).into_iter().map(named).collect();
            let (label, start) = (Message::new("slot.strategy"), recipe.strategy.name());
            vec![choice("strategy", label, "/strategy", start.into(), all)]
        }
        Lock::Stop => {
            let (label, most) = (Message::new("slot.trials"), recipe.stop.max_trials);
            vec![choice("trials", label, "/stop/max_trials", most.to_string(), numbers(most))]
        }
        Lock::Memory if recipe.memory.kind == MemoryKind::Window => {
            let (label, size) = (Message::new("slot.memory"), recipe.memory.size);
            let all = numbers(size.max(LARGEST_MEMORY));
            vec![choice("memory", label, "/memory/size", size.to_string(), all)]
        }
        Lock::Reflector | Lock::Memory => Vec::new(),
    }));

    let mut slots = Vec::new();
    for part in parts {
        let is_extra = !slots.is_empty();
        let placed = |Slot { field, target }| Slot { field: Field { is_extra, ..field }, target };
        slots.extend(part.into_iter().flatten().map(placed));
    }
    slots
}

/// Those that an entry can run with. With a person as the reflector, there is only the teacher's.
pub fn strategies(recipe: &Recipe) -> Vec<Strategy> {
    let is_open = recipe.open_parts().contains(&Lock::Strategy) && !recipe.roles.reflector.human;
    let can_run = |strategy| Recipe::read(&json!(Recipe { strategy, ..recipe.clone() })).is_ok();
    let is_offered = |it: &Strategy| *it == recipe.strategy || is_open && can_run(*it);
    Strategy::ALL.iter().copied().filter(is_offered).collect()
}

fn numbers(most: u32) -> Vec<Choice> {
    (1..=most)
        .map(|it| Choice { value: it.to_string(), label: Arg::Text(it.to_string()) })
        .collect()
}

/// None if there is nothing to choose between.
fn choice(
    key: &str,
    label: Message,
    pointer: &'static str,
    start: String,
    all: Vec<Choice>,
) -> Option<Slot> {
    let limit = all.iter().map(|choice| choice.value.len()).max().filter(|_| all.len() > 1)?;
    let field = Field::text(key, label, Arg::Text(start), limit);
    let field = Field { kind: FieldKind::Choice(all), ..field };
    Some(Slot { field, target: Target::Setting(pointer) })
}
