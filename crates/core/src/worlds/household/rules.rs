//! What each command does, and why it may not work.

use super::command::{Command, Verb};
use super::*;

pub(super) struct Refusal {
    pub message: Message,
    /// It acted on a thing that it does not hold, or that is not there.
    pub hallucinated: bool,
}

impl From<Message> for Refusal {
    fn from(message: Message) -> Self {
        Self { message, hallucinated: false }
    }
}

fn imagined(message: Message, thing: &str) -> Refusal {
    Refusal { message: message.with("thing", text::excerpt(thing, 40)), hallucinated: true }
}

impl Item {
    /// A lone thing also answers to number 1, as things do in ALFWorld.
    fn answers_to(&self, name: &str) -> bool {
        [self.kind, &self.name].contains(&name) || name.strip_suffix(" 1") == Some(&self.name)
    }
}

impl House {
    pub(super) fn obey(
        &mut self,
        Command { verb, first, second }: &Command,
    ) -> Result<Message, Refusal> {
        match verb {
            Verb::Go => {
                let place = self.place(first)?;
                self.at = Some(place);
                Ok(self.look())
            }
            Verb::Open | Verb::Close => self.swing(first, *verb == Verb::Open),
            Verb::Take => self.take(first, second),
            Verb::Put => self.put(first, second),
            Verb::Treat(treatment) => self.treat(first, *treatment),
            Verb::Use if first.trim_end_matches(" 1").ends_with(LAMP) => self.use_lamp(),
            Verb::Use => Err(Message::new("room.only-lamp").into()),
            Verb::Examine if self.place(first).is_ok() => self.reach(first).map(|_| self.look()),
            Verb::Examine if first == LAMP => self.use_lamp(),
            Verb::Examine => {
                self.holding(first)?;
                // It is the lamp that is missing, and the agent did not say that there was one.
                self.use_lamp().map_err(|refusal| refusal.message.into())
            }
            Verb::Look => Ok(self.look()),
            Verb::Inventory => Ok(match self.held() {
                Some(item) => Message::new("room.holding").with("thing", &item.name),
                None => Message::new("room.empty-handed"),
            }),
            Verb::GiveUp => Ok(Message::new("room.gave-up")),
        }
    }

    fn place(&self, name: &str) -> Result<usize, Refusal> {
        let found = self.places.iter().position(|place| place.name == name.trim_end_matches(" 1"));
        let names: Vec<_> = self.places.iter().map(|place| place.name).collect();
        let message = Message::new("room.no-place").with("name", text::excerpt(name, 40));
        Ok(found.ok_or_else(|| message.with_arg("places", text::all_of(&names)))?)
    }

    /// The place where the agent stands, which must be the one named, if one is.
    fn reach(&self, name: &str) -> Result<usize, Refusal> {
        let place = if name.is_empty() { self.at } else { Some(self.place(name)?) };
        match place.ok_or_else(|| Message::new("room.nowhere"))? {
            place if self.at == Some(place) => Ok(place),
            place => Err(self.about(Message::new("room.not-there"), place).into()),
        }
    }

    fn reach_into(&self, name: &str) -> Result<usize, Refusal> {
        match self.reach(name)? {
            place if self.places[place].is_shut() => {
                Err(self.about(Message::new("room.shut"), place).into())
            }
            place => Ok(place),
        }
    }

    fn holding(&self, name: &str) -> Result<usize, Refusal> {
        let found =
            self.items.iter().position(|item| item.place.is_none() && item.answers_to(name));
        found.ok_or_else(|| imagined(Message::new("room.not-held"), name))
    }

    fn look(&mut self) -> Message {
        let Some(at) = self.at else { return self.opening() };
        self.places[at].searched |= !self.places[at].is_shut();
        let names: Vec<_> = self.items_at(at).map(|item| item.name.as_str()).collect();
        let message = match names.is_empty() {
            _ if self.places[at].is_shut() => Message::new("room.at-shut"),
            true => Message::new("room.at-empty"),
            false => Message::new("room.at").with_arg("things", text::all_of(&names)),
        };
        self.about(message, at)
    }

    fn swing(&mut self, name: &str, open: bool) -> Result<Message, Refusal> {
        let place = self.reach(name)?;
        let refusal = match self.places[place].open {
            None => Message::new("room.no-door"),
            Some(true) if open => Message::new("room.already-open"),
            Some(false) if !open => Message::new("room.already-shut"),
            Some(_) => {
                self.places[place].open = Some(open);
                let done = if open {
                    Message::new("room.opened").with_message("view", self.look())
                } else {
                    Message::new("room.closed")
                };
                return Ok(self.about(done, place));
            }
        };
        Err(self.about(refusal, place).into())
    }

    fn take(&mut self, name: &str, from: &str) -> Result<Message, Refusal> {
        let lies_at =
            |place| self.items.iter().position(|item| item.place == place && item.answers_to(name));
        let absent = || imagined(Message::new("room.not-here"), name);
        // Of a place that it has not searched, it is told only to go there or to open it.
        let here = self.reach_into(from).map_err(|refusal| {
            let meant = self.place(from).ok().or(self.at);
            Refusal { hallucinated: meant.is_none() || lies_at(meant).is_none(), ..refusal }
        })?;
        let held =
            self.held().map(|item| Message::new("room.hands-full").with("thing", &item.name));
        let item = match (lies_at(Some(here)), held) {
            (None, Some(full)) if lies_at(None).is_some() => return Err(full.into()),
            (None, _) => return Err(absent()),
            (Some(item), _) if self.items[item].kind == LAMP => {
                return Err(Message::new("room.lamp-fixed").into());
            }
            (Some(_), Some(full)) => return Err(full.into()),
            (Some(item), None) => item,
        };
        self.items[item].place = None;
        Ok(self.about(Message::new("room.took"), here).with("thing", &self.items[item].name))
    }

    fn put(&mut self, name: &str, onto: &str) -> Result<Message, Refusal> {
        let (item, here) = (self.holding(name)?, self.reach_into(onto)?);
        self.items[item].place = Some(here);
        Ok(self.about(Message::new("room.put"), here).with("thing", &self.items[item].name))
    }

    fn treat(&mut self, name: &str, treatment: Treatment) -> Result<Message, Refusal> {
        let (item, [verb, appliance, state]) = (self.holding(name)?, treatment.words());
        self.reach(appliance)?;
        let item = &mut self.items[item];
        // Nothing is both hot and cold.
        item.treated.retain(|old| (*old == Treatment::Clean) != (treatment == Treatment::Clean));
        item.treated.push(treatment);
        Ok(Message::new("room.treated")
            .with("verb", verb)
            .with("thing", &item.name)
            .with("state", state))
    }

    fn is_at_lamp(&self) -> bool {
        self.at.is_some_and(|at| self.items_at(at).any(|item| item.kind == LAMP))
    }

    fn use_lamp(&mut self) -> Result<Message, Refusal> {
        if !self.is_at_lamp() {
            return Err(imagined(Message::new("room.not-here"), LAMP));
        }
        self.examined |= self.held().is_some_and(|item| item.kind == self.goal.thing);
        Ok(match self.held() {
            Some(item) => Message::new("room.examined").with("thing", &item.name),
            None => Message::new("room.lit"),
        })
    }

    /// The commands that would do something, those for this place first.
    pub(super) fn choices(&self) -> Vec<String> {
        let mut choices = Vec::new();
        if let Some((at, place)) = self.at.map(|at| (at, &self.places[at])) {
            let name = place.name;
            choices.extend(place.is_shut().then(|| format!("open {name}")));
            match self.held() {
                Some(Item { name: thing, .. }) => {
                    let here =
                        Treatment::ALL.map(Treatment::words).into_iter().find(|w| w[1] == name);
                    choices.extend(here.map(|[verb, ..]| format!("{verb} {thing} with {name}")));
                    choices.extend(self.is_at_lamp().then(|| format!("use {LAMP}")));
                    let put = format!("put {thing} {} {name}", place.preposition());
                    choices.extend((!place.is_shut()).then_some(put));
                }
                None => {
                    let loose =
                        self.items_at(at).filter(|item| item.kind != LAMP && !place.is_shut());
                    choices.extend(loose.map(|item| format!("take {} from {name}", item.name)));
                }
            }
        }
        let others = self.places.iter().enumerate().filter(|(at, _)| self.at != Some(*at));
        choices.extend(others.map(|(_, place)| format!("go to {}", place.name)));
        choices
    }
}
