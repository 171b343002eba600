//! Default prompts that earlier releases had. A run holds its prompts written out, so without these
//! a stored run would seem to be of another recipe, and a hand-in to have changed a locked prompt.

use std::hash::Hasher;

use fnv::FnvHasher;

use super::Recipe;
use super::prompts::Prompt;
use crate::text::Locale;

/// The FNV-1a hash of each text, in the order of `Locale::ALL`. Add a row when a default changes.
type Release = [u64; Locale::ALL.len()];

const ACTOR: &[Release] =
    &[[0x2de81b132e4169d0, 0xef0388928865e37f, 0x27bf71283ede1c22, 0x359c8b64fac0b663]];
const REFLECTOR: &[Release] =
    &[[0x4da646526e7d2e9c, 0x566ee43994361582, 0x7206f7b553715446, 0xad9344ed45e66134]];
const BLIND_REFLECTOR: &[Release] =
    &[[0xc283daac86f3cf38, 0xc1235d76a343dabf, 0xa157c69555135562, 0xac5da0cfc417272e]];

impl Recipe {
    /// With today's default in place of each prompt that was a release's default.
    pub(super) fn with_todays_defaults(mut self) -> Self {
        let reflector = if self.strategy.is_blind() { BLIND_REFLECTOR } else { REFLECTOR };
        for (prompt, releases) in [(Prompt::Actor, ACTOR), (Prompt::Reflector, reflector)] {
            let hash = self.own_template(prompt).map(|own| {
                let mut hasher = FnvHasher::default();
                hasher.write(own.as_bytes());
                hasher.finish()
            });
            if releases.iter().any(|release| Some(release[self.language as usize]) == hash) {
                self.set_template(prompt, Some(self.default_template(prompt).to_owned()));
            }
        }
        self
    }
}
