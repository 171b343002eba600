//! Running an experiment: each case and repeat in turn, several at once, through the one loop.

use std::cell::{Cell, RefCell};

use futures::future::{AbortHandle, Abortable, try_join_all};

use super::meters::Stopwatch;
use super::seat::{Seat, Shared};
use super::{Experiment, Gate, Lab, Status};
use crate::trials;
use reflexion_core::recipe::Check;
use reflexion_core::text::Message;

/// Runs whatever is not finished, until all is or the gate closes. Dropping the future aborts the
/// requests under way. An `Err` means that a saved run could not be read.
pub async fn run(experiment: &Experiment, lab: &impl Lab, gate: &Gate) -> Result<(), Message> {
    let arms = experiment.plan.arms.len();
    let groups = RefCell::new((0..experiment.plan.runs()).step_by(arms));
    let next = || groups.borrow_mut().next().filter(|_| gate.pause().is_none());
    let sound = RefCell::default();
    let worker = || async {
        while let Some(first) = next() {
            let is_finished = |status: &Status| status.tally().is_some();
            if !experiment.statuses()[first..first + arms].iter().all(is_finished) {
                run_group(experiment, lab, gate, &sound, first).await?;
            }
        }
        Ok(())
    };
    // The spare ones keep the server busy while others are being checked and saved.
    let workers = gate.concurrency() + gate.concurrency() / 2;
    try_join_all((0..workers).map(|_| worker())).await.map(drop)
}

/// One arm after another, so that each finds the first attempt of those before it.
async fn run_group(
    experiment: &Experiment,
    lab: &impl Lab,
    gate: &Gate,
    sound: &RefCell<Vec<Check>>,
    first: usize,
) -> Result<(), Message> {
    let (mut shared, mut unfinished) = (Shared::default(), Vec::new());
    for run in first..first + experiment.plan.arms.len() {
        let status = experiment.statuses()[run].clone();
        let events = if status == Status::Waiting { Vec::new() } else { lab.load(run).await? };
        shared.take_in(&events);
        unfinished.extend(status.tally().is_none().then_some((run, events)));
    }
    for (run, events) in unfinished {
        let record = experiment.plan.record(run, events.clone());
        let (abort, registration) = AbortHandle::new_pair();
        let seat = Seat {
            lab,
            experiment,
            gate,
            shared: &shared,
            sound,
            run,
            events: RefCell::new(events),
            pass: Cell::new(None),
            origin: Cell::new(None),
            unsaved_call: Cell::new(false),
            stopwatch: Stopwatch::new(lab),
            abort,
        };
        if let Ok(record) = Abortable::new(Box::pin(trials::run(record, &seat)), registration).await
        {
            // Noted first, so that the count that is saved with it includes it.
            experiment.note(run, &record);
            lab.save(run, &record.events).await;
        }
        let events = seat.events.take();
        drop(seat);
        shared.take_in(&events);
    }
    Ok(())
}
