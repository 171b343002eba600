//! A scripted model, with the real checks and a person who always says the same.

use crate::real_checks::RealChecks;
use reflexion_core::Clock;
use reflexion_core::record::{Advice, Note, Record};
use reflexion_core::text::Message;
use reflexion_engine::trials::scripted::Scripted;
use reflexion_engine::trials::{self, Checker, Model, Person, Watcher, World};

pub struct Classroom {
    pub model: Scripted,
    pub advice: Advice,
}

impl Classroom {
    pub fn run(&self, record: Record) -> Record {
        futures::executor::block_on(trials::run(record, self))
    }
}

impl Person for Classroom {
    async fn answer(&self) -> Advice {
        self.advice.clone()
    }
}

impl World for Classroom {
    fn model(&self) -> &impl Model {
        &self.model
    }
    fn default_model(&self) -> &str {
        self.model.default_model()
    }
    fn checker(&self) -> &impl Checker {
        &RealChecks
    }
    fn clock(&self) -> &impl Clock {
        &self.model
    }
    fn watcher(&self) -> &impl Watcher {
        &self.model
    }
    fn person(&self) -> Option<&impl Person> {
        Some(self)
    }
    fn notebook(&self) -> &[Note] {
        &[]
    }
    async fn wikipedia(&self, url: &str) -> Result<String, Message> {
        self.model.wikipedia(url).await
    }
}
