//! `household`. The verdict needs the room to play the answer in, so it is in `worlds::household`.

use super::kind::{Kind, Knows, Rule, Takes, Written};
use crate::recipe::chore::Chore;
use crate::recipe::named::Named;
use crate::text::Message;

pub struct Household;

impl Kind for Household {
    type Wanted = Chore;

    fn takes(&self) -> Takes {
        Takes::Chore
    }

    fn read(&self, check: Written) -> Result<Chore, Message> {
        Chore::read(check.value)
    }

    fn summary(&self, chore: Chore) -> Vec<String> {
        let kind = Message::new(&format!("chore.{}", chore.kind.name()));
        let summary = Message::new("summary.household").with_message("kind", kind);
        vec![summary.with("seed", chore.seed).with("count", chore.places).to_string()]
    }

    fn rule(&self, chore: Chore) -> Rule {
        Rule::Household(chore)
    }

    fn knows(&self) -> Knows {
        Knows::Shape
    }
}
