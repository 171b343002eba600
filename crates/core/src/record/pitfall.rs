//! A way in which the loop went wrong, as opposed to an answer.

use serde::{Deserialize, Serialize};

use super::Span;
use crate::named;
use crate::recipe::{MemoryKind, Named, Recipe};
use crate::text::Message;

named! {
    pub enum PitfallKind {
        Repeat = "repeat",
        Oscillation = "oscillation",
        OverCorrection = "over-correction",
        Drift = "drift",
        TestGaming = "test-gaming",
        FalsePass = "false-pass",
        AnswerLeak = "answer-leak",
    }
}

impl PitfallKind {
    pub fn title(self) -> Message {
        Message::new(&format!("pitfall.{}", self.name()))
    }

    /// It names only settings that would change a run of `recipe`.
    pub fn remedy(self, recipe: &Recipe) -> Message {
        let (strategy, roles) = (recipe.strategy, &recipe.roles);
        let (reflects, is_blind) = (strategy.reflects(), strategy.is_blind());
        let is_tree = strategy.branches();
        let variant = match self {
            Self::Repeat | Self::OverCorrection if roles.actor.human => "-person",
            Self::Repeat if is_blind => "-blind",
            Self::Repeat if !reflects || roles.reflector.human => "-actor",
            Self::Oscillation if !reflects || is_blind => "-strategy",
            Self::Oscillation if is_tree || recipe.memory.kind == MemoryKind::Summary => "-size",
            Self::OverCorrection if reflects && !recipe.show_last_attempt => "-unseen",
            Self::OverCorrection if is_tree || is_blind || recipe.backtrack => "-prompt",
            Self::Drift if roles.reflector.human => "-person",
            _ => "",
        };
        Message::new(&format!("pitfall-remedy.{}{variant}", self.name()))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pitfall {
    pub kind: PitfallKind,
    pub evidence: Message,
    /// Where in this trial's answer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
}

impl Pitfall {
    pub fn new(kind: PitfallKind, evidence: Message) -> Self {
        Self { kind, evidence, span: None }
    }

    pub fn at(self, span: Option<Span>) -> Self {
        Self { span, ..self }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::recipe::Strategy;

    fn remedies(strategy: Strategy, mut keys: Value) -> String {
        keys["prompt"] = "Task".into();
        keys["checks"] = json!([{ "type": "llm-rubric" }]);
        keys["strategy"] = strategy.name().into();
        let recipe = Recipe::read(&keys).unwrap();
        // Only a reflector that is told the failures can drift from them.
        let has_drift = strategy.reflects() && !strategy.is_blind();
        let kinds =
            PitfallKind::ALL.iter().filter(|kind| has_drift || **kind != PitfallKind::Drift);
        let all: Vec<_> = kinds.map(|kind| kind.remedy(&recipe)).collect();
        assert!(all.iter().all(|remedy| crate::text::has_code(&remedy.code)), "{all:?}");
        all.iter().map(Message::to_string).collect()
    }

    #[test]
    fn no_remedy_names_a_setting_that_the_strategy_ignores() {
        for &strategy in Strategy::ALL {
            let (is_tree, is_blind) = (strategy == Strategy::TreeSearch, strategy.is_blind());
            let told = remedies(strategy, json!({}));
            for (setting, is_heeded) in [
                ("best attempt", !is_tree && !is_blind),
                ("Same failures in a row", !is_blind),
                ("One summary", strategy.reflects() && !is_tree && !is_blind),
                ("Lessons kept", strategy.reflects() && !is_blind),
                ("for the reflector", strategy.reflects()),
            ] {
                assert_eq!(told.contains(setting), is_heeded, "{strategy:?} {setting}");
            }
        }
    }

    #[test]
    fn no_remedy_names_what_is_already_set_or_cannot_help() {
        let people = json!({ "actor": { "human": true }, "reflector": { "human": true } });
        for (keys, setting) in [
            (json!({ "backtrack": true }), "best attempt"),
            (json!({ "show_last_attempt": false }), "best attempt"),
            (json!({ "memory": { "kind": "summary" } }), "One summary"),
            (json!({ "roles": people }), "Temperature"),
        ] {
            assert!(!remedies(Strategy::Reflexion, keys).contains(setting), "{setting}");
        }
    }
}
