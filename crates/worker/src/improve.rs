//! The worker's side of Improve. The page holds its log, and is sent each event.

use reflexion_browser::catalogue;
use reflexion_browser::channel::{Inbox, Outbox};
use reflexion_core::improve::{Command, Event, Improvement};
use reflexion_core::protocol::{Done, Report, Setting};
use reflexion_core::recipe::json;
use reflexion_core::text::Message;
use reflexion_engine::improve::{self, Keeper};
use reflexion_engine::replies::Replies;
use serde_json::{Value, json};

use crate::lab::saved_replies;
use crate::world::{Remote, remotely};

pub async fn obey(command: Value, outbox: &Outbox, inbox: &mut Inbox) -> Result<Done, Message> {
    match json::convert::<Command>(command)? {
        Command::Outlook(document, options) => {
            Ok(Done::Gave(json!(improve::outlook(&document, options)?)))
        }
        Command::Run { file, connections } => {
            let improvement = Improvement::read(&file)?;
            let plan = improvement.plan.clone();
            let recipe = plan.read_recipe();
            let models = reflexion_core::improve::models(&recipe);
            connections.serve(&Vec::from_iter(
                models.iter().map(|it| plan.roster.settle(it, &plan.model)),
            ))?;
            catalogue::load_for_model(recipe.language).await?;
            let saved = match &plan.from {
                Some(experiment) => saved_replies(experiment).await,
                None => Replies::default(),
            };
            let setting = Setting { connections: Some(connections), ..Setting::default() };
            let work = async |world: &Remote| improve::run(&improvement, &saved, world).await;
            let ended = remotely(setting, outbox, inbox, work).await;
            ended.map_or(Ok(Done::crashed()), |ended| ended.map(|()| Done::Fine))
        }
    }
}

impl Keeper for Remote {
    async fn keep(&self, event: &Event) {
        self.ask(Report::Improving(json!(event))).await;
    }
}
