//! The runs as CSV for Excel: UTF-8 with a byte order mark, and no cell that can become a formula.

use std::collections::BTreeSet;

use super::{grid, numbers};
use crate::compare::{Experiment, results};
use reflexion_core::experiment::Prices;
use reflexion_core::recipe::{Named, template};
use reflexion_core::record::Event;
use reflexion_core::text::spreadsheet::cell;

const COLUMNS: &str = "case,repeat,strategy,model,prompt,result,solved,visible_passed,\
hidden_passed,stop,trials,calls,tokens,tokens_estimated,cost,steered_by_answer,error,answer";

/// Writes the file a run at a time.
pub struct Writer<'a> {
    experiment: &'a Experiment,
    prices: &'a Prices,
    variables: Vec<&'a str>,
    text: String,
}

impl<'a> Writer<'a> {
    pub fn new(experiment: &'a Experiment, prices: &'a Prices) -> Self {
        let mut seen = BTreeSet::new();
        let names = experiment.plan.recipe.cases.iter().flat_map(|case| case.vars.keys());
        let variables: Vec<_> =
            names.map(String::as_str).filter(|name| seen.insert(*name)).collect();
        let more = variables.iter().map(|name| format!(",{}", cell(&format!("var_{name}"))));
        let named = if experiment.plan.roster.is_empty() { "" } else { ",connection" };
        let text = format!("\u{FEFF}{COLUMNS}{named}{}\r\n", more.collect::<String>());
        Self { experiment, prices, variables, text }
    }

    /// A run that has not finished has no row.
    pub fn add(&mut self, run: usize, events: Vec<Event>) {
        let (plan, statuses) = (&self.experiment.plan, self.experiment.statuses());
        let Some(tally) = statuses[run].tally() else { return };
        let ((case, repeat, arm), summary) = (plan.locate(run), plan.record(run, events).summary());
        let flag = |flag: Option<bool>| flag.map_or("", |on| if on { "1" } else { "0" }).to_owned();
        let sound = |holds| flag(Some(holds).filter(|_| tally.error.is_none()));
        let actor = plan.actor_of(arm);
        let known = [
            (case + 1).to_string(),
            (repeat + 1).to_string(),
            plan.arms[arm].recipe.strategy.name().to_owned(),
            cell(&actor.model),
            (plan.arms[arm].prompt + 1).to_string(),
            grid::mark(&statuses[run]).0.name().to_owned(),
            sound(tally.solved),
            sound(tally.visible_passed),
            flag(tally.hidden_passed),
            summary.stop.map_or("", Named::name).to_owned(),
            tally.trials().to_string(),
            tally.calls.to_string(),
            tally.tokens().to_string(),
            flag(Some(tally.is_estimated())),
            results::cost(tally, self.prices).map(numbers::exactly).unwrap_or_default(),
            flag(Some(tally.steered)),
            cell(&summary.error.unwrap_or_default()),
            cell(&summary.answer.unwrap_or_default()),
        ];
        let vars = &plan.recipe.cases[case].vars;
        let value = |name: &&str| cell(&vars.get(*name).map(template::as_text).unwrap_or_default());
        let named = (!plan.roster.is_empty()).then(|| cell(&actor.connection.unwrap_or_default()));
        let cells: Vec<_> =
            known.into_iter().chain(named).chain(self.variables.iter().map(value)).collect();
        self.text += &(cells.join(",") + "\r\n");
    }

    pub fn finish(self) -> String {
        self.text
    }
}
