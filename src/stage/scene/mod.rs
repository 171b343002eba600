//! What is drawn beside the trials: the room that the actor is in, and the tree of attempts.

mod furniture;
mod room;
mod tree;

use leptos::prelude::*;
use reflexion_core::recipe::Recipe;
use reflexion_core::recipe::prompts::Prompt;

use super::handle::Stage;
use crate::later::later;

pub(super) fn has_room(recipe: &Recipe) -> bool {
    recipe.brings(Prompt::Household)
}

pub(super) fn scene(stage: Stage) -> AnyView {
    let has_room = Memo::new(move |_| has_room(&stage.recipe.read()));
    let has_tree = Memo::new(move |_| {
        stage.recipe.read().strategy.branches() && !stage.player.state.read().trials.is_empty()
    });
    let is_wanted = Memo::new(move |_| has_room.get() || has_tree.get());
    (move || {
        is_wanted.get().then(
            || later!(in stage: panel(stage: Stage, has_room: Memo<bool>, has_tree: Memo<bool>)),
        )
    })
    .into_any()
}

fn panel(stage: Stage, has_room: Memo<bool>, has_tree: Memo<bool>) -> AnyView {
    view! {
        <div class="scene">
            {move || has_room.get().then(|| room::room(stage))}
            {move || has_tree.get().then(|| tree::tree(stage))}
        </div>
    }
    .into_any()
}
