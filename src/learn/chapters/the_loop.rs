//! Stepping through a recording, and reading what the actor was sent.

use leptos::prelude::*;
use reflexion_core::record::{Role, Trial};
use reflexion_workbench::learn::{Goal, recordings};

use crate::learn::bench::{self, bench};
use crate::learn::parts::*;
use crate::learn::state::{progress, say};
use crate::stage::Origin;

pub fn tasks() -> AnyView {
    recorded(recordings::LOOP, |(record, runs)| {
        let (bench, state) = (bench(Goal::Watch), record.state());
        if bench.session.header.read().is_none() {
            bench.session.show(Some(record), Origin::Recording(runs));
        }
        Effect::new(move || {
            if bench.player.state.read().finished {
                progress().reach(Goal::Watch);
            }
        });
        let prompts = [state.trials.first(), state.trials.last()].map(|trial| sent(trial?));
        let prompts = group("learn-pair learn-whole", prompts.into_any());
        (
            task(Goal::Watch, bench::stage(bench, true)),
            task(Goal::WhatChanged, (prompts, question(Goal::WhatChanged)).into_any()),
        )
            .into_any()
    })
}

fn sent(trial: &Trial) -> Option<AnyView> {
    let message = trial.last_call(Role::Actor)?.request.messages.last()?;
    Some(exhibit(say("course.sent", &[("trial", &trial.number)]), quote(&message.content)))
}
