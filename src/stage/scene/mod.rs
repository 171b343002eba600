//! What is drawn beside the trials: the room that the actor is in, and the tree of attempts.

mod furniture;
mod room;
mod tree;

use leptos::prelude::*;
use reflexion_core::recipe::Strategy;

use super::Stage;

pub(super) fn scene(stage: Stage) -> AnyView {
    let has_room = Memo::new(move |_| stage.recipe.read().has_household());
    let has_tree = Memo::new(move |_| {
        stage.recipe.read().strategy == Strategy::TreeSearch
            && !stage.app.player.state.read().trials.is_empty()
    });
    let panel = move || {
        view! {
            <div class="scene">
                {move || has_room.get().then(|| room::room(stage))}
                {move || has_tree.get().then(|| tree::tree(stage))}
            </div>
        }
    };
    let is_wanted = Memo::new(move |_| has_room.get() || has_tree.get());
    (move || is_wanted.get().then(panel)).into_any()
}
