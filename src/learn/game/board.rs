//! One level: the failed attempt and the lesson on one side, and what came of it on the other.

use leptos::html;
use leptos::prelude::*;
use reflexion_workbench::learn::game::{Ending, Level};
use reflexion_workbench::learn::stars;
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

use super::play::{Play, Setting};
use super::{cards, entry, star_row};
use crate::learn::parts::{fetched, group, prose};
use crate::learn::state::{say, w};
use crate::notices::download;
use crate::widgets::{Icon, button, note};

/// Level `at` of `levels`. `next` opens the one after it.
pub fn board(levels: Vec<Level>, at: usize, next: Option<Callback<()>>) -> AnyView {
    fetched(move || Setting::load(levels.clone(), at), move |setting| draw(setting, at, next))
}

fn draw(setting: Setting, at: usize, next: Option<Callback<()>>) -> AnyView {
    let (play, par, cases) =
        (Play::of(&setting.level), setting.level.par, setting.recipe.cases.len());
    let word = |part: &str| w(&format!("game.{}.{part}", setting.level.id));

    // On a narrow screen the new attempt is below the fold.
    let after = NodeRef::<html::Div>::new();
    let begun = Memo::new(move |_| (play.runs.read().len(), play.ending.read().is_some()));
    Effect::new(move |before: Option<()>| {
        if begun.get().0 > 0 && before.is_some() {
            request_animation_frame(move || {
                let options = ScrollIntoViewOptions::new();
                options.set_block(ScrollLogicalPosition::Nearest);
                let last =
                    after.try_get_untracked().flatten().and_then(|it| it.last_element_child());
                last.inspect(|card| card.scroll_into_view_with_scroll_into_view_options(&options));
            });
        }
    });
    let held_back = (1..cases).map(|case| cards::held_back(play, case)).collect_view();
    let ending = move || play.ending.read().as_ref().map(Ending::name);

    view! {
        <div class="game-brief"><h4>{word("title")}</h4>{prose(word("do"))}</div>
        <div class="game-board">
            <div>{cards::first(&setting.first)}{entry::entry(setting.clone(), play, at)}</div>
            <div node_ref=after>{cards::second(play, &setting.first.0)}{held_back}</div>
        </div>
        {download()}
        <div class="learn-dock game-verdict" role="status" data-ending=ending>
            {move || verdict(play, par, next)}
        </div>
    }
    .into_any()
}

fn verdict(play: Play, par: usize, next: Option<Callback<()>>) -> Option<AnyView> {
    let (ending, lesson) = (play.ending.get()?, play.lesson.get()?);
    let said = w(&format!("game.ending.{}", ending.name()));
    let content = match ending {
        Ending::Passed => {
            let (earned, words) = (stars::earned(&lesson, par), stars::words(&lesson));
            let length = say("game.length", &[("words", &words), ("par", &par)]);
            let onward = next.map(|next| {
                button("primary", Some(Icon::Right), w("game.next"), move || next.run(()))
            });
            (note("good", format!("{said} {length}")), star_row(earned), onward).into_any()
        }
        Ending::Failed | Ending::Narrow => note("bad", said),
        Ending::Stopped => note("quiet", said),
        Ending::CutOff => note("warn", said),
        Ending::Broken(cause) => note("warn", format!("{said}\n{cause}")),
    };
    Some(group("learn-row learn-remark", content))
}
