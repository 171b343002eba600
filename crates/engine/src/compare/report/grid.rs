//! The grid of cases and arms: as letters for the page to draw, and as a table for the report.

use super::markup::{Node, el};
use super::{arm_label, t, tables};
use crate::compare::{Plan, Status, Tally};
use reflexion_core::experiment::view::{Filter, Mark};
use reflexion_core::recipe::Named;

pub(super) fn mark(status: &Status) -> (Mark, usize) {
    let mark = match status {
        Status::Waiting => Mark::Waiting,
        Status::Begun(_) => Mark::Begun,
        Status::Finished(tally) if tally.error.is_some() => Mark::Error,
        Status::Finished(tally) if tally.solved => Mark::Solved,
        Status::Finished(tally) if tally.is_false_pass() => Mark::FalsePass,
        Status::Finished(_) => Mark::Unsolved,
    };
    (mark, status.tally().map_or(0, Tally::trials))
}

pub(super) fn marks(statuses: &[Status]) -> String {
    let letters = |(mark, trials): (Mark, usize)| [mark.name().as_bytes()[0], b'0' + trials as u8];
    statuses.iter().map(mark).flat_map(letters).map(char::from).collect()
}

pub(super) fn flags(plan: &Plan, statuses: &[Status]) -> String {
    let letter = |case: &[Status]| {
        let held = Filter::ALL.iter().filter(|filter| holds(**filter, case, plan.arms.len()));
        char::from(held.fold(b'0', |letter, filter| letter + (1 << *filter as u8)))
    };
    statuses.chunks(plan.arms.len() * plan.repeats()).map(letter).collect()
}

fn holds(filter: Filter, case: &[Status], arms: usize) -> bool {
    let any =
        |runs: &[Status], holds: fn(&Tally) -> bool| runs.iter().flat_map(Status::tally).any(holds);
    let failed = |run: &Tally| run.error.is_none() && !run.solved;
    match filter {
        Filter::Different => {
            case.chunks(arms).any(|group| any(group, failed) && any(group, |run| run.solved))
        }
        Filter::Recovered => any(case, Tally::recovered),
        Filter::FalsePass => any(case, Tally::is_false_pass),
        Filter::Error => any(case, |run| run.error.is_some()),
        Filter::Steered => any(case, |run| run.steered),
    }
}

pub(super) fn table(plan: &Plan, statuses: &[Status]) -> Node {
    let arms = plan.arms.len();
    let run = |status| {
        let (mark, trials) = mark(status);
        let name = t(&format!("mark.{}", mark.name()));
        let text = if trials > 0 { format!("{name} ({trials})") } else { name };
        el("div").class(format!("mark-{}", mark.name())).text(text)
    };
    let row = |(at, case): (usize, _)| {
        let case: &[Status] = case;
        let cell = |arm| el("td").children(case.iter().skip(arm).step_by(arms).map(run));
        let steered = el("small").class("warn").text(t("report.steered-label"));
        let steered = steered.only_if(holds(Filter::Steered, case, arms));
        let head =
            el("th").set("scope", "row").text(format!("{}. {}", at + 1, plan.case_label(at)));
        el("tr")
            .children([head.class("wrapping").children([steered])])
            .children((0..arms).map(cell))
    };
    let heads = [t("column.case")].into_iter().chain((0..arms).map(|arm| arm_label(plan, arm)));
    let heads = heads.map(|name| el("th").text(name)).collect();
    let rows = statuses.chunks(arms * plan.repeats()).enumerate().map(row).collect();
    tables::card(t("grid.title"), heads, rows, t("report.grid-hint"))
}
