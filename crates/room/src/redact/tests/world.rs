//! A world that lets out all it can: the model quotes its prompt, the sandbox prints its tests, and
//! the server puts the canary wherever it has a say.

use std::cell::{Cell, RefCell};
use std::future::pending;

use serde_json::json;

use super::CANARY;
use reflexion_core::Clock;
use reflexion_core::recipe::{Check, Language, Vars};
use reflexion_core::record::*;
use reflexion_core::text::Message;
use reflexion_engine::trials::scripted::Scripted;
use reflexion_engine::trials::{self, Checker, Model, Person, Watcher, World};

pub const ANSWER: &str = "Ostwick 12";

/// What goes wrong.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Trouble {
    #[default]
    None,
    /// These three come at the call of this number, from 0.
    Outage(usize),
    Stop(usize),
    CutOff(usize),
    Unusable,
    BrokenCheck,
    Lint,
}

#[derive(Default)]
pub struct Leaky {
    pub trouble: Trouble,
    pub answer: Option<String>,
    /// Every check passes, and not just the plain visible one.
    pub is_lenient: bool,
    pub calls: Cell<usize>,
    /// What was heard after each event.
    pub heard: RefCell<Vec<(Event, Vec<Progress>)>>,
    /// For the clock, the person and Stop.
    pub rest: Scripted,
}

impl Leaky {
    pub fn run(&self, record: Record) -> Record {
        futures::executor::block_on(trials::run(record, self))
    }

    fn says(&self, prompt: &str) -> String {
        let heard = self.heard.borrow();
        let Event { path, what: Happening::CallStarted { role, request }, .. } =
            &heard.last().unwrap().0
        else {
            panic!("a call that was not announced");
        };
        let answer = self.answer.as_deref().unwrap_or(ANSWER);
        match role {
            _ if self.trouble == Trouble::Unusable && *role == Role::Judge => prompt.into(),
            Role::Judge => {
                // A revealing judge's reason is for the actor, and only a secret rubric is quoted.
                let is_secret = prompt.contains(&format!("rubric {CANARY}"));
                let reason = if is_secret { prompt } else { "Too vague." };
                let score = u8::from(self.is_lenient || path.nested().is_some());
                json!({ "score": score, "reason": reason }).to_string()
            }
            Role::Reflector | Role::Memory => "Look again.".into(),
            Role::Tester => "assert solve(1) == 2".into(),
            Role::Actor if path.has_step("plan") => "1. Think.\n2. Write.".into(),
            Role::Actor if request.tool.is_some() => json!({
                "answer": answer, "missing": "A source.", "superfluous": "Nothing.",
                "search_queries": ["Ostwick"], "references": [],
            })
            .to_string(),
            Role::Actor if prompt.contains("Finish[") => format!("Action: Finish[{answer}]"),
            Role::Actor => answer.into(),
        }
    }
}

fn tainted(code: &str) -> Message {
    Message::new(code).with("url", format!("https://{CANARY}.example/v1"))
}

impl Model for Leaky {
    async fn complete(
        &self,
        request: &Request,
        progress: &dyn Fn(Progress),
        _: &impl AsyncFn(),
    ) -> Result<Reply, Message> {
        let call = self.calls.replace(self.calls.get() + 1);
        let prompt: String = request.messages.iter().map(|message| &*message.content).collect();
        let text = self.says(&prompt);
        progress(Progress::Notice(tainted("client.notice")));
        progress(Progress::Waiting(Wait {
            seconds: 1,
            retry: 1,
            retries: 2,
            cause: tainted("busy"),
        }));
        progress(Progress::Reasoning(prompt.clone()));
        progress(Progress::Text(text.clone()));
        if self.trouble == Trouble::Outage(call) {
            return Err(tainted("client.down"));
        } else if self.trouble == Trouble::Stop(call) {
            self.rest.stop.set(true);
            return pending().await;
        }
        let tool_call = request.tool.as_ref().map(|tool| ToolCall {
            id: CANARY.into(),
            name: tool.name.clone(),
            arguments: text.clone(),
            extra: [("signature".to_owned(), json!(CANARY))].into_iter().collect(),
        });
        let is_cut = self.trouble == Trouble::CutOff(call);
        Ok(Reply {
            text,
            reasoning: prompt,
            tool_calls: Vec::from_iter(tool_call),
            ending: if is_cut { Ending::Length } else { Ending::Complete },
            finish_reason: Some(CANARY.into()),
            usage: Some(Usage { total: 10, cost: CANARY.parse().ok(), ..Usage::default() }),
            notices: vec![tainted("client.notice")],
            origin: Some(Origin { draw: CANARY.into(), server: CANARY.into(), reused: false }),
            ..Reply::default()
        })
    }
}

impl Checker for Leaky {
    async fn lint(&self, check: &Check) -> Option<Message> {
        let refusal = (self.trouble == Trouble::Lint).then(|| tainted("check.bad"));
        refusal.or_else(|| reflexion_checks::lint(check))
    }

    async fn check(&self, answer: &str, check: &Check, _: &Vars) -> Verdict {
        let is_plain = check.reveal && !check.hidden;
        if self.trouble == Trouble::BrokenCheck && !is_plain {
            return Verdict::error(tainted("check.slow"));
        }
        let verdict = match check.kind.language() {
            None => reflexion_checks::run(answer, check),
            Some(language) => sandboxed(check, language),
        };
        match self.is_lenient {
            true => {
                Verdict { outcome: Outcome::Passed, score: 1.0, findings: Vec::new(), ..verdict }
            }
            false => verdict,
        }
    }

    async fn usable_tests(&self, reply: &str, _: Language) -> Result<Vec<String>, Message> {
        Ok(vec![reply.to_owned()])
    }
}

fn sandboxed(check: &Check, language: Language) -> Verdict {
    let (source, setup) = (check.value.to_string(), check.setup.clone().unwrap_or_default());
    let test =
        TestResult { input: source.clone(), expected: Some(source.clone()), ..Default::default() };
    let told = Message::new("code.test.failed").with("input", &source);
    let code = CodeRun {
        language,
        program: setup.clone(),
        test_source: source,
        tests: vec![test],
        output: setup,
        ..CodeRun::default()
    };
    let note = Some(told.clone());
    Verdict { code: Some(code.into()), note, ..Verdict::failed(vec![Finding::new(told)]) }
}

impl Watcher for Leaky {
    async fn event(&self, event: &Event) {
        self.heard.borrow_mut().push((event.clone(), Vec::new()));
    }

    fn progress(&self, progress: &Progress) {
        self.heard.borrow_mut().last_mut().unwrap().1.push(progress.clone());
    }

    async fn stopped(&self) {
        self.rest.stopped().await;
    }
}

impl World for Leaky {
    fn model(&self) -> &impl Model {
        self
    }
    fn default_model(&self) -> &str {
        "/home/7391/small.gguf"
    }
    fn connection(&self, _: Option<&str>) -> Option<String> {
        Some(CANARY.into())
    }
    fn checker(&self) -> &impl Checker {
        self
    }
    fn clock(&self) -> &impl Clock {
        &self.rest
    }
    fn watcher(&self) -> &impl Watcher {
        self
    }
    fn person(&self) -> Option<&impl Person> {
        None::<&Scripted>
    }
    fn notebook(&self) -> &[Note] {
        &[]
    }
    async fn wikipedia(&self, _: &str) -> Result<String, Message> {
        Err(tainted("wikipedia.down"))
    }
}
