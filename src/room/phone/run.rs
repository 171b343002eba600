//! The attendee's own run: its place in line, its trials, and how it came out.

use leptos::prelude::*;
use reflexion_core::text::Message;
use reflexion_room::wire::Phase;

use super::screen::Screen;
use super::scroll_to;
use super::seat::Seat;
use crate::stage::compact;
use crate::widgets::{Icon, badge, button};
use crate::{focus, t, t_count};

/// The remarks on a run that broke off or was cut short, which is no failure of the attendee's.
const NO_VERDICT: [&str; 5] = [
    "judged.undecided",
    "judged.cut-off",
    "hosting.broke-off",
    "hosting.cut-short",
    "entry.cannot-run",
];

#[derive(Clone, PartialEq)]
enum Progress {
    Sending,
    Waiting {
        ahead: u32,
        paused: bool,
    },
    Running {
        paused: bool,
    },
    /// The host has the result, but the stage has not come to it.
    Playing,
    Done {
        solved: bool,
        remark: Option<Message>,
    },
}

pub(super) fn run(seat: Seat) -> AnyView {
    let Screen { stage, shown, .. } = seat.screen;
    let progress = Memo::new(move |_| progress(seat));
    let on_stage = Memo::new(move |_| {
        shown.get().filter(|_| !matches!(progress.get(), None | Some(Progress::Sending)))
    });
    // In between, the stage scrolls by itself.
    Effect::new(move || {
        let is_off_stage =
            !matches!(progress.get(), None | Some(Progress::Running { .. } | Progress::Playing));
        if is_off_stage && seat.screen.is_followed.get_untracked() {
            scroll_to(".run-end");
        }
    });
    let stage = move || on_stage.get().map(|_| untrack(|| compact(stage)));
    let foot = move || progress.get().map(|progress| untrack(|| foot(seat.screen, progress)));
    view! {
        <section class="own-run" aria-label=t("phone.own-run") hidden=move || progress.read().is_none()>
            {stage}
            <div class="run-foot" role="status">{foot}</div>
            <div class="run-end" />
        </section>
    }
    .into_any()
}

fn progress(seat: Seat) -> Option<Progress> {
    if seat.is_sending.get() {
        return Some(Progress::Sending);
    }
    let (status, Screen { player, is_whole, .. }) = (seat.status.read(), seat.screen);
    let run = status.run.as_ref().filter(|run| run.round == status.round)?;
    let paused = status.paused;
    // A result is not kept back for events that cannot come.
    let is_behind = || seat.trouble.read().is_none() && (player.playing.get() || !is_whole.get());
    Some(match run.phase.clone() {
        Phase::Waiting { ahead } => Progress::Waiting { ahead, paused },
        Phase::Running => Progress::Running { paused },
        Phase::Done { .. } if is_behind() => Progress::Playing,
        Phase::Done { solved, remark } => Progress::Done { solved, remark },
    })
}

fn foot(Screen { player, is_followed, .. }: Screen, progress: Progress) -> AnyView {
    let line = |text: String, paused: bool, action: Option<AnyView>| {
        let icon = if paused { Icon::Pause } else { Icon::Dots };
        let pause = paused.then(|| view! { " "{t("phone.line-paused")} });
        view! { <div class="line card">{icon.view()}<p>{text}{pause}</p>{action}</div> }.into_any()
    };
    match progress {
        Progress::Sending => line(t("phone.sending"), false, None),
        Progress::Waiting { ahead: 0, paused } => line(t("phone.next"), paused, None),
        Progress::Waiting { ahead, paused } => {
            line(t_count("phone.ahead", ahead as usize), paused, None)
        }
        Progress::Running { paused } => line(t("phone.running"), paused, None),
        Progress::Playing => {
            let skip = button("", None, t("phone.skip"), move || player.seek(f64::INFINITY));
            line(t("phone.playing"), false, Some(skip))
        }
        Progress::Done { solved, remark } => {
            let is_open = remark.as_ref().is_some_and(|it| NO_VERDICT.contains(&&*it.code));
            let badge = match solved {
                false if is_open => badge("warn", Some(Icon::Warning), t("standing.undecided")),
                true => badge("good", Some(Icon::Tick), t("phone.solved")),
                false => badge("bad", Some(Icon::Cross), t("phone.unsolved")),
            };
            let edit = button("", Some(Icon::Pencil), t("phone.edit"), move || {
                is_followed.set(false);
                focus::soon(".entry-form :is(textarea, select)");
                scroll_to(".entry-form");
            });
            view! {
                <div class="outcome card" data-solved=solved.to_string()>
                    {badge}
                    {edit}
                    {remark.map(|remark| view! { <p>{remark.to_string()}</p> })}
                </div>
            }
            .into_any()
        }
    }
}
