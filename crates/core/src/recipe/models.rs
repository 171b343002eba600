//! The models that a recipe calls, and the connections that serve them.

use super::prompts::Prompt;
use super::{Fields, Place, Problem, Recipe, RoleSettings, Roles};
use crate::connection::{Served, name_objection};
use crate::text::Message;

/// The `connection` of a role or of a listed model. An address or a key in its place is refused.
pub(crate) fn connection_in(fields: &mut Fields) -> Option<String> {
    let name = fields.text("connection")?.trim().to_owned();
    let Some(objection) = name_objection(&name) else { return Some(name) };
    fields.refuse("connection", objection);
    None
}

impl RoleSettings {
    pub fn served(&self) -> Served {
        Served {
            model: self.model.clone().unwrap_or_default(),
            connection: self.connection.clone(),
        }
    }

    /// This role, on the model of `other` unless it names its own.
    pub fn or_model_of(&self, other: &Self) -> Self {
        let Self { model, connection, .. } = if self.model.is_some() { self } else { other };
        Self { model: model.clone(), connection: connection.clone(), ..self.clone() }
    }
}

impl Roles {
    /// With `listed`, one of the models of a comparison, as the actor: on the actor's connection
    /// unless it names one. It is the reflector too, unless the recipe names one. The judge stays as
    /// it is, so that every arm has the same checks.
    pub fn with_actor(&self, listed: &Served) -> Self {
        let mut roles = self.clone();
        roles.actor.model = Some(listed.model.clone());
        roles.actor.connection = listed.connection.clone().or(roles.actor.connection);
        roles.reflector = roles.reflector.or_model_of(&roles.actor);
        roles
    }

    /// A connection may have many models, and another browser's of that name may be set to any.
    pub(super) fn without_models(&self) -> impl Iterator<Item = Problem> {
        let Self { actor, reflector, judge, tester } = self;
        let roles =
            [("actor", actor), ("reflector", reflector), ("judge", judge), ("tester", tester)];
        roles.into_iter().filter_map(|(role, settings)| {
            let name = settings.connection.as_ref().filter(|_| settings.model.is_none())?;
            let message = Message::new("connections.no-model").with("name", name);
            Some(Problem { place: Place::at("/roles").key(role).key("model"), message })
        })
    }
}

impl Recipe {
    /// Every model that a run may call, once, the actor's first.
    pub fn models(&self) -> Vec<Served> {
        let (roles, mut models) = (&self.roles, Vec::new());
        let tester = roles.tester.or_model_of(&roles.actor);
        for (role, is_used) in [
            (&roles.actor, true),
            (&roles.reflector, self.uses(Prompt::Reflector) || self.uses(Prompt::Summary)),
            (&roles.judge, self.uses(Prompt::Judge)),
            (&tester, self.uses(Prompt::Tests)),
        ] {
            if is_used && !role.human && !models.contains(&role.served()) {
                models.push(role.served());
            }
        }
        models
    }
}
