//! A room to do a task in, by typed commands, after ALFWorld (Shridhar et al. 2021).

mod command;
mod episode;
mod generate;
mod rules;
mod verdict;

#[cfg(test)]
pub(super) use episode::Ending;
pub(super) use episode::Episode;
pub use episode::room_after;
pub use verdict::findings;

use crate::recipe::{ChoreKind, Named};
use crate::record::{Room, Spot, Thing};
use crate::text::{self, Message};

const LAMP: &str = "lamp";

/// The whole truth, of which the agent has seen a part.
#[derive(Clone, Debug)]
struct House {
    places: Vec<Place>,
    items: Vec<Item>,
    goal: Goal,
    at: Option<usize>,
    /// The lamp was used while the right thing was held.
    examined: bool,
}

#[derive(Clone, Debug)]
struct Place {
    name: &'static str,
    /// `None` without a door.
    open: Option<bool>,
    searched: bool,
}

#[derive(Clone, Debug)]
struct Item {
    kind: &'static str,
    /// Its kind, with a number if there are two.
    name: String,
    /// `None` while it is held.
    place: Option<usize>,
    treated: Vec<Treatment>,
}

#[derive(Clone, Copy, Debug)]
struct Goal {
    kind: ChoreKind,
    thing: &'static str,
    place: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Treatment {
    Clean,
    Heat,
    Cool,
}

impl Treatment {
    const ALL: [Self; 3] = [Self::Clean, Self::Heat, Self::Cool];

    /// Its verb, where it is done, and what it makes a thing.
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Clean => ["clean", "sink", "clean"],
            Self::Heat => ["heat", "microwave", "hot"],
            Self::Cool => ["cool", "fridge", "cold"],
        }
    }

    fn wanted_by(kind: ChoreKind) -> Option<Self> {
        Self::ALL.into_iter().find(|one| one.words()[0] == kind.name())
    }
}

impl Place {
    fn preposition(&self) -> &'static str {
        if self.open.is_some() || self.name == "sink" { "in" } else { "on" }
    }

    fn is_shut(&self) -> bool {
        self.open == Some(false)
    }
}

impl House {
    fn held(&self) -> Option<&Item> {
        self.items.iter().find(|item| item.place.is_none())
    }

    fn items_at(&self, place: usize) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(move |item| item.place == Some(place))
    }

    fn is_done(&self) -> bool {
        let Goal { kind, thing, place } = self.goal;
        let is_ready = |item: &&Item| {
            item.kind == thing
                && Treatment::wanted_by(kind).is_none_or(|t| item.treated.contains(&t))
        };
        match kind {
            ChoreKind::Examine => self.examined,
            ChoreKind::PlaceTwo => self.items_at(place).filter(is_ready).count() >= 2,
            _ => self.items_at(place).any(|item| is_ready(&item)),
        }
    }

    /// `message`, with the words for `place`.
    fn about(&self, message: Message, place: usize) -> Message {
        let place = &self.places[place];
        message.with("place", place.name).with("in", place.preposition())
    }

    fn goal_text(&self) -> String {
        let goal = Message::new(&format!("room-goal.{}", self.goal.kind.name()));
        self.about(goal, self.goal.place).with("thing", self.goal.thing).to_string()
    }

    fn opening(&self) -> Message {
        let names: Vec<_> = self.places.iter().map(|place| place.name).collect();
        Message::new("room.opening")
            .with_arg("places", text::all_of(&names))
            .with("goal", self.goal_text())
    }

    fn seen(&self) -> Room {
        let thing = |item: &Item| Thing {
            name: item.name.clone(),
            states: item.treated.iter().map(|one| one.words()[2].to_owned()).collect(),
        };
        // Only the agent moves things, so what it once saw of a place stays true.
        let spot = |(at, place): (usize, &Place)| Spot {
            name: place.name.to_owned(),
            open: place.open,
            things: place.searched.then(|| self.items_at(at).map(thing).collect()),
        };
        Room {
            goal: self.goal_text(),
            places: self.places.iter().enumerate().map(spot).collect(),
            at: self.at,
            holding: self.held().map(thing),
            choices: self.choices(),
            done: self.is_done(),
        }
    }
}
