//! The next version: from a recipe that comes from elsewhere.

use leptos::task::spawn_local;
use serde_json::Value;

use super::comparison::Comparison;
use super::sitting::Sitting;

impl Comparison {
    /// Puts `recipe`, with its cases, in the forms and runs it as the next version of its task. Saved
    /// replies are reused. Without settings of its own under `compare`, it gets those in the forms.
    pub fn next_version(self, recipe: Value) {
        spawn_local(async move {
            self.setup.restore().await;
            self.setup.revise(recipe);
            self.begin(Sitting::First);
        });
    }
}
