//! A program in Python or TypeScript: first what an app needs, and then what runs it on the cases.

mod cases;
mod jinja;
mod library;
mod pen;
mod requests;

use reflexion_core::code::Code;
use reflexion_core::recipe::prompts::Prompt;
use reflexion_core::recipe::{self, Actor, CheckKind, Named, Recipe, Strategy};
use reflexion_core::text::{Locale, Message};

use crate::checks::{self, Checks};
use crate::notes::Notes;
use crate::quoting::{Language, comment, quoted};
use crate::request;
use crate::wording::{self, Bit};
pub use jinja::is_free;
pub use library::Library;
use pen::Pen;

/// What each import is installed as.
const PACKAGES: [(&str, &str); 6] = [
    ("jinja2", "jinja2"),
    ("jsonschema", "jsonschema"),
    ("regex", "regex"),
    ("nunjucks", "nunjucks"),
    ("Ajv2020", "ajv"),
    ("fullFormats", "ajv-formats"),
];

pub fn write(recipe: &Recipe, language: Language, model: &str) -> Result<Code, Message> {
    let scripts = language.pick(recipe::Language::Python, recipe::Language::JavaScript);
    let (checks, mut notes) =
        (Checks::of(recipe, language, &[scripts])?, Notes::of_request(recipe));
    let strategy = strategy(recipe, &checks, &mut notes);
    let (flags, formats) = (flags(recipe, strategy, &checks), cases::formats(&checks));
    let flags =
        [flags, checks::flags(recipe, &checks), vec![("formats", !formats.is_empty())]].concat();
    let is = |flag: &str| flags.contains(&(flag, true));
    note_checks(&checks, strategy, language, &mut notes);

    let mut pen = Pen::new(recipe, language, Library::new(language, &flags, recipe.language));
    let name = quoted(model);
    let setting = match language {
        Language::Python => format!("{}.environ.get(\"OPENAI_MODEL\", {name})", pen.name("os")),
        Language::TypeScript => format!("process.env.OPENAI_MODEL ?? {name}"),
    };
    pen.set("MODEL", &setting);
    pen.set("MAX_TRIALS", &recipe.trial_limit().to_string());
    pen.set("MAX_LESSONS", &recipe.memory.size.to_string());
    pen.set("PLATEAU", &recipe.stop.plateau.unwrap_or_default().to_string());
    pen.set("FORMATS", &language.list(formats.iter().map(|it| quoted(it)).collect(), Some(0)));
    pen.chat(&mut notes)?;
    prompts(&mut pen, &is);
    let roles = &recipe.roles;
    pen.ask("ask_actor", &roles.actor, model, request::format(recipe, &mut notes));
    pen.ask("ask_reflector", &roles.reflector, model, None);
    pen.ask("ask_judge", &roles.judge, model, None);
    pen.cases(&checks, strategy.tells_failures(), is("loops"), &mut notes);

    let mut library = pen.library;
    let app = library.take(if is("loops") { "solve" } else { "respond" });
    let script = library.take(library::SCRIPT);
    let mut called = vec![&roles.actor];
    for (name, role) in [("reflector", &roles.reflector), ("judge", &roles.judge)] {
        if library.has(&language.spelled(&format!("ask_{name}"))) {
            notes.of_role(name, role);
            called.push(role);
        }
    }

    let file_name = language.pick("prompt.py", "prompt.ts").to_owned();
    let packages = PACKAGES.into_iter().filter(|(import, _)| library.has(import)).map(
        |(_, name)| match name {
            "jsonschema" if is("formats") => "\"jsonschema[format-nongpl]\"",
            name => name,
        },
    );
    let packages = Vec::from_iter(["openai"].into_iter().chain(packages)).join(" ");
    let command = match language {
        Language::Python => format!("pip install {packages} && python {file_name}"),
        Language::TypeScript => format!("npm install {packages} tsx && npx tsx {file_name}"),
    };
    let (mark, environment) = (language.pick("#", "//"), request::environment(recipe, &called));
    let heading = notes.heading(mark, &recipe.title, &environment, &command);
    let divider = comment(mark, &Message::new("get-code.divider").said_in(Locale::English));
    let text = format!("{heading}\n{app}{}{divider}\n{script}", language.pick("\n\n", "\n"));
    Ok(Code { text, file_name, command, environment, notes: notes.messages() })
}

/// The strategy that the program follows.
fn strategy(recipe: &Recipe, checks: &Checks, notes: &mut Notes) -> Strategy {
    let has_criteria = |it: &checks::Filled| {
        it.wanted.as_ref().is_some_and(|wanted| wanted["criteria"].is_object())
    };
    let strategy = match recipe.strategy {
        _ if recipe.trial_limit() == 1 => return Strategy::Single,
        own if own.needs_visible_check() && checks.all().next().is_none() => Strategy::Single,
        Strategy::WeakestAspect if checks.all().any(has_criteria) => Strategy::Refine,
        own @ (Strategy::Single
        | Strategy::Retry
        | Strategy::LastAttempt
        | Strategy::Feedback
        | Strategy::Reflexion
        | Strategy::BlindReflection
        | Strategy::Refine) => own,
        own if own.reflects() => Strategy::Reflexion,
        _ => Strategy::Refine,
    };
    if strategy != recipe.strategy {
        let note = Message::new("get-code.strategy").with("instead", strategy.name());
        notes.name(note, recipe.strategy.name());
    }
    if strategy.tries_again() {
        let stop = &recipe.stop;
        notes.left(stop.repeats.is_some(), "stop.repeats");
        notes.left(stop.tokens.is_some(), "stop.tokens");
        notes.left(stop.seconds.is_some(), "stop.seconds");
        notes.left(recipe.ask_for_hints, "ask_for_hints");
        notes.left(recipe.uses_notebook(), "memory.kind: notebook");
    }
    strategy
}

/// The `if:` flags of the programs that the strategy and the task decide.
fn flags(recipe: &Recipe, strategy: Strategy, checks: &Checks) -> Vec<(&'static str, bool)> {
    let (turns, reasons) = (wording::turns(recipe), recipe.actor == Actor::ChainOfThought);
    let has_system = !recipe.system.trim().is_empty();
    let converses = turns.iter().any(|turn| wording::conversation(recipe, *turn).is_some());
    let asks_for_latex =
        turns.iter().any(|(_, text)| text.contains("boxed") || text.contains("LaTeX"));
    let revises = strategy == Strategy::Refine;
    let has_schema = |it: &checks::Filled| {
        it.check.kind.is_json() && it.wanted.as_ref().is_some_and(|it| !it.is_null())
    };
    vec![
        ("loops", strategy.tries_again()),
        ("afresh", strategy.starts_afresh()),
        ("looks-back", !strategy.reflects() || recipe.show_last_attempt),
        ("backtracks", recipe.backtrack && !strategy.is_blind()),
        ("says-failed", matches!(strategy, Strategy::LastAttempt | Strategy::Reflexion)),
        ("revises", revises),
        ("reviews", revises && checks.all().any(|it| it.check.kind == CheckKind::LlmRubric)),
        ("tells-actor", strategy.tells_failures() && !strategy.reflects()),
        ("reflects", strategy.reflects()),
        ("summarises", recipe.uses(Prompt::Summary)),
        ("blind", strategy.is_blind()),
        ("plateau", recipe.stop.plateau.is_some()),
        ("reasons", reasons),
        ("unboxes", !asks_for_latex),
        ("framed", wording::first_briefing(recipe, true) != [Bit::Part("task".into())]),
        ("system", has_system || wording::turns_after_system(recipe).is_some()),
        ("converses", converses),
        ("transcript", converses || turns.len() > 1 + usize::from(has_system)),
        ("checked", checks.all().next().is_some()),
        ("schemas", checks.all().any(has_schema)),
    ]
}

fn prompts(pen: &mut Pen, is: &dyn Fn(&str) -> bool) {
    let those = |parts: &[(&'static str, bool)]| {
        Vec::from_iter(parts.iter().filter(|it| it.1).map(|it| it.0))
    };
    let is_told = is("loops") && !is("afresh");
    let may = those(&[
        ("task", is("converses")),
        ("attempt", is_told && is("looks-back")),
        ("notice", is_told),
        ("failures", is("tells-actor")),
        ("lessons", is("reflects")),
        ("feedback", is("reviews")),
        ("weaknesses", is("reviews")),
    ]);
    let sure = those(&[("task", !is("converses")), ("format", is("reasons"))]);
    pen.prompt("actor_prompt", Prompt::Actor, &sure, &may);
    let sure = those(&[("task", true), ("attempt", true), ("failures", !is("blind"))]);
    pen.prompt("reflector_prompt", Prompt::Reflector, &sure, &[]);
    pen.prompt("summary_prompt", Prompt::Summary, &["lesson", "size"], &["lessons"]);
    pen.prompt("judge_prompt", Prompt::Judge, Prompt::Judge.parts(), &[]);
}

fn note_checks(checks: &Checks, strategy: Strategy, language: Language, notes: &mut Notes) {
    for filled in checks.all() {
        checks::note(filled, notes);
        let (check, Some(wanted)) = (&filled.check, &filled.wanted) else { continue };
        if check.kind.is_json() && !wanted.is_null() {
            let note = Message::new("get-code.check-schema");
            notes.name(note.with("library", language.pick("jsonschema", "Ajv")), &filled.name());
        }
        let is_worded_alike = check.reveal
            && match checks::test(check.kind) {
                "check_equals" => wanted.is_string(),
                "check_contains" | "check_start" | "check_pattern" | "check_distance"
                | "check_words" | "check_characters" | "check_rubric" => true,
                _ => false,
            };
        if strategy.tells_failures() && !check.hidden && !is_worded_alike {
            notes.name(Message::new("get-code.check-wording"), &filled.name());
        }
    }
}
