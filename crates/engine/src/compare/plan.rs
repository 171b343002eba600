//! All that is known of an experiment before it starts.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::inputs::{Inputs, as_read};
use crate::replies::Draw;
use crate::templates;
use reflexion_core::connection::{Roster, Served};
use reflexion_core::experiment::versions::Lineage;
use reflexion_core::experiment::{Design, FORMAT, Prices, Settings, setup};
use reflexion_core::recipe::{
    Case, Named, Place, Problem, Recipe, RoleSettings, Strategy, json, template,
};
use reflexion_core::record::{Event, Note, Record, Reply};
use reflexion_core::text::{self, Message};

/// The newest experiment format that this build reads.
const VERSION: u32 = 1;

/// Runs are numbered by case, then by repeat, then by arm. Those of one case and repeat are a group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    format: String,
    version: u32,
    pub id: String,
    /// ISO 8601, in UTC.
    pub created: String,
    /// For roles that name none. A resumed experiment keeps it, whatever is connected by then.
    pub model: String,
    /// It keeps its connections too, whichever is the default by then.
    #[serde(default, skip_serializing_if = "Roster::is_empty")]
    pub roster: Roster,
    pub design: Design,
    /// As it was written, with all its cases.
    pub recipe: Recipe,
    pub arms: Vec<Arm>,
    /// As it stood at the start, so that no run learns from another.
    pub notebook: Vec<Note>,
    /// Without it, what reads as a tag was text to the runs that were made, and is to the rest.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    tags: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lineage: Option<Lineage>,
    /// Replies that were paid for, and that its runs have not needed since a label was corrected.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spare: Vec<Arc<Reply>>,
}

/// One strategy, on one model, with one wording of the task.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arm {
    /// Its position in the design's `models`.
    pub model: usize,
    /// 0 for the recipe's own wording.
    pub prompt: usize,
    /// Without a case, and with its prompts written out: a later release's defaults may differ.
    pub recipe: Recipe,
}

impl Plan {
    pub fn new(
        (id, created): (String, String),
        document: &Value,
        design: Design,
        model: String,
        mut notebook: Vec<Note>,
    ) -> Result<Self, Message> {
        let recipe = read_recipe(document, &design)?;
        design.runs(recipe.cases.len())?;
        let arm = |(model, prompt, strategy)| Arm::new(&recipe, &design, strategy, model, prompt);
        let arms: Vec<_> = places_of(&design).map(arm).collect();
        let judged_by_hand = (0..recipe.cases.len())
            .any(|case| recipe.checks_of(case).any(|check| recipe.is_for_person(check)));
        if judged_by_hand || arms.iter().any(|arm| arm.recipe.needs_person(0)) {
            return Err(Message::new("compare.needs-person"));
        }
        notebook.retain(|_| arms.iter().any(|arm| arm.recipe.uses_notebook()));
        let (format, version) = (FORMAT.to_owned(), VERSION);
        let has_tags = |arm: &Arm| arm.recipe.wordings().iter().any(|it| template::has_logic(it.1));
        let tags = arms.iter().any(has_tags);
        let roster = Roster::default();
        Ok(Self {
            format,
            version,
            id,
            created,
            model,
            roster,
            design,
            recipe,
            arms,
            notebook,
            tags,
            lineage: None,
            spare: Vec::new(),
        })
    }

    /// Reads a plan of any format version up to this build's, or says what is wrong with it.
    pub fn read(document: Value) -> Result<Self, Message> {
        let damaged = |cause| Message::new("compare.damaged").with_message("cause", cause);
        match document["version"].as_u64() {
            _ if document["format"] != FORMAT => return Err(Message::new("compare.not-one")),
            Some(version) if version > VERSION.into() => {
                let newer = Message::new("compare.newer").with("version", version);
                return Err(newer.with("known", VERSION));
            }
            None | Some(0) => return Err(damaged(Message::new("record.no-version"))),
            Some(_) => {}
        }
        let plan: Self = json::convert(document).map_err(damaged)?;
        let (settings, problems) = Settings::read(&json!(plan.design), Place::at("/design"));
        if !problems.is_empty() {
            return Err(damaged(Problem::listed(&problems)));
        }
        plan.design.runs(plan.cases()).map_err(damaged)?;
        let places = plan.arms.iter().map(|arm| (arm.model, arm.prompt, arm.recipe.strategy));
        if settings.design != plan.design || !places.eq(places_of(&plan.design)) {
            return Err(damaged(Message::new("compare.arms-differ")));
        }
        Ok(plan)
    }

    pub fn title(&self) -> String {
        reflexion_core::recipe::title(&self.recipe.title, &self.recipe.prompt)
    }

    pub fn lineage(&self) -> Lineage {
        self.lineage.clone().unwrap_or_else(|| Lineage::first(&self.id, &self.created))
    }

    /// With one empty case in place of its own, which may be thousands and are not copied.
    pub(super) fn without_cases(&self) -> Self {
        Self {
            format: self.format.clone(),
            id: self.id.clone(),
            created: self.created.clone(),
            model: self.model.clone(),
            roster: self.roster.clone(),
            design: self.design.clone(),
            recipe: self.recipe.with_case(Case::default()),
            arms: self.arms.clone(),
            notebook: self.notebook.clone(),
            lineage: self.lineage.clone(),
            spare: self.spare.clone(),
            ..*self
        }
    }

    pub fn cases(&self) -> usize {
        self.recipe.cases.len()
    }

    pub(super) fn repeats(&self) -> usize {
        self.design.repeats as usize
    }

    pub fn runs(&self) -> usize {
        self.cases() * self.repeats() * self.arms.len()
    }

    /// The case, the repeat and the arm of `run`.
    pub(super) fn locate(&self, run: usize) -> (usize, usize, usize) {
        let group = run / self.arms.len();
        (group / self.repeats(), group % self.repeats(), run % self.arms.len())
    }

    pub(super) fn draw(&self, run: usize, inputs: &Inputs) -> Draw {
        let (case, repeat, arm) = self.locate(run);
        let mut draw = Draw::first(&self.arms[arm].recipe);
        (draw.repeat, draw.twin) = (repeat, inputs.twins[case]);
        let actors: Vec<_> = (0..self.arms.len()).map(|arm| self.actor_of(arm)).collect();
        let first_of = |name: &str| actors.iter().find(|actor| actor.model == name);
        let namesakes = actors.iter().filter(|actor| first_of(&actor.model) != Some(*actor));
        draw.namesakes = namesakes.cloned().collect();
        draw
    }

    /// The runs of `case`.
    pub(super) fn runs_of(&self, case: usize) -> Range<usize> {
        let each = self.repeats() * self.arms.len();
        case * each..(case + 1) * each
    }

    /// `run` as a record that stands alone.
    pub fn record(&self, run: usize, events: Vec<Event>) -> Record {
        let case = self.locate(run).0;
        Record { events, ..self.record_on(run, self.recipe.cases[case].clone()) }
    }

    /// `run` before its start, with `given` as its case.
    pub(super) fn record_on(&self, run: usize, given: Case) -> Record {
        let (case, _, arm) = self.locate(run);
        let mut recipe = self.arms[arm].recipe.with_case(given);
        if !self.tags {
            recipe.system = template::without_tags(&recipe.system);
            recipe.prompt = template::without_tags(&recipe.prompt);
        }
        let (id, recipe) = (format!("{}-{run}", self.id), recipe.with_explicit_prompts());
        Record::of_resolved(id, self.created.clone(), recipe, case)
    }

    /// The models of the actors, without repeats.
    pub fn models(&self) -> Vec<String> {
        let mut models: Vec<_> = (0..self.arms.len()).map(|arm| self.model_of(arm)).collect();
        models.dedup();
        models
    }

    /// With its connection, if it names one.
    pub(super) fn model_of(&self, arm: usize) -> String {
        self.actor_of(arm).to_string()
    }

    pub(super) fn actor_of(&self, arm: usize) -> Served {
        self.serving(&self.arms[arm].recipe.roles.actor)
    }

    pub(super) fn serving(&self, role: &RoleSettings) -> Served {
        self.roster.settle(&role.served(), &self.model)
    }

    /// Every model that a run may call, once, as its requests name it.
    pub fn served(&self) -> Vec<Served> {
        let mut models = Vec::new();
        for wanted in setup::models(&self.design, &self.recipe) {
            let model = self.roster.settle(&wanted, &self.model);
            models.extend((!models.contains(&model)).then_some(model));
        }
        models
    }

    /// This plan on the connections of `roster`, unless two of its models then prove to be one.
    pub fn on(mut self, roster: Roster) -> Result<Self, Message> {
        self.roster = roster;
        let each = self.arms.len() / self.design.models.len().max(1);
        let actors: Vec<_> =
            (0..self.arms.len()).step_by(each).map(|arm| self.model_of(arm)).collect();
        match actors.iter().enumerate().find(|(at, actor)| actors[..*at].contains(actor)) {
            Some((_, twice)) => {
                Err(Message::new("compare.twice").with("name", text::excerpt(twice, 80)))
            }
            None => Ok(self),
        }
    }

    /// A price under a model's name alone is that of the model on the default connection.
    pub fn spread_prices(&self, prices: &mut Prices) {
        let default = self.roster.name_for(None);
        for served in self.served().into_iter().filter(|it| it.connection == default) {
            if let Some(price) = prices.get(&served.model).copied() {
                prices.entry(served.to_string()).or_insert(price);
            }
        }
    }

    /// What sets `arm` apart from the others. `prefix` picks the strategy's name in the catalogue.
    pub(super) fn label(&self, arm: usize, prefix: &str) -> String {
        let Arm { prompt, recipe, .. } = &self.arms[arm];
        let wording = Message::new("compare.prompt-number").with("n", prompt + 1);
        let details = [
            (self.design.models.len() > 1).then(|| {
                let actor = self.actor_of(arm);
                Served { model: text::excerpt(&actor.model, 40), ..actor }.to_string()
            }),
            (!self.design.prompts.is_empty()).then(|| wording.to_string()),
        ];
        let details: Vec<_> = details.into_iter().flatten().collect();
        let name = Message::new(&format!("{prefix}.{}", recipe.strategy.name()));
        match details.is_empty() {
            true => name.to_string(),
            false => format!("{name} ({})", details.join(", ")),
        }
    }

    /// The start of the variables of `case` that the task uses, to know it by.
    pub(super) fn case_label(&self, case: usize) -> String {
        let vars = &self.recipe.cases[case].vars;
        let (prompt, mut wordings) =
            (&self.recipe.prompt, self.recipe.wordings().into_iter().rev());
        let given = wordings
            .find_map(|(_, it)| Some(template::given(it, vars)).filter(|it| !it.is_empty()));
        let given = given.unwrap_or_default();
        let mut used: Vec<&Value> = given.values().collect();
        // A task whose check brings its venue is all in that check.
        if used.is_empty() && self.recipe.has_own_venue() {
            used.extend(vars.values());
        }
        let values: Vec<_> =
            used.into_iter().map(|value| text::excerpt(&as_read(value), 200)).collect();
        let all = if values.is_empty() { prompt.clone() } else { values.join(" · ") };
        text::excerpt(&all.split_whitespace().collect::<Vec<_>>().join(" "), 140)
    }
}

impl Arm {
    fn new(own: &Recipe, design: &Design, strategy: Strategy, model: usize, prompt: usize) -> Self {
        let mut recipe = Recipe { strategy, ..own.with_case(Case::default()) };
        if let Some(wording) = prompt.checked_sub(1) {
            recipe.prompt = design.prompts[wording].clone();
        }
        if let Some(listed) = design.models.get(model) {
            recipe.roles = recipe.roles.with_actor(listed);
        }
        // Only some of the cases may have a judge or a venue of their own, so all count here.
        recipe.cases = own.cases.clone();
        let recipe = recipe.with_explicit_prompts().with_case(Case::default());
        Self { model, prompt, recipe }
    }
}

/// The model, the wording and the strategy of each arm, in order.
fn places_of(design: &Design) -> impl Iterator<Item = (usize, usize, Strategy)> {
    let (wordings, count) = (design.prompts.len() + 1, design.strategies.len());
    (0..design.arms()).map(move |arm| {
        (arm / count / wordings, arm / count % wordings, design.strategies[arm % count])
    })
}

/// The recipe, if it is valid under every strategy and wording of `design`.
fn read_recipe(document: &Value, design: &Design) -> Result<Recipe, Message> {
    let mut document = document.clone();
    if let Some(keys) = document.as_object_mut() {
        keys.insert("strategy".into(), design.most_demanding().name().into());
    }
    let recipe = Recipe::read(&document).map_err(|problems| Problem::listed(&problems))?;
    // A case that cannot fill its task must not come to light after others were paid for.
    for (place, text) in recipe.wordings() {
        if let Some(message) = templates::lint(text, &recipe) {
            return Err(Problem::listed(&[Problem { place, message }]));
        }
    }
    for (at, wording) in design.prompts.iter().enumerate() {
        document["prompt"] = wording.as_str().into();
        let placed = |cause| {
            Message::new("compare.in-prompt").with("n", at + 2).with_message("problem", cause)
        };
        Recipe::read(&document).map_err(|problems| placed(problems[0].message.clone()))?;
        templates::lint(wording, &recipe).map_or(Ok(()), |cause| Err(placed(cause)))?;
    }
    Ok(recipe)
}
