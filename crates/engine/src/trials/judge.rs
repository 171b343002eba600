//! The judge scores an answer against a rubric. It is a model, or the person.

use std::sync::Arc;

use super::compose::{append, bullets, compose, present};
use super::{Run, World, search};
use reflexion_checks::{graded, judge};
use reflexion_core::recipe::prompts::{self, Prompt};
use reflexion_core::recipe::{Check, RoleSettings, Rubric, Scale, template};
use reflexion_core::record::*;
use reflexion_core::text::Message;

impl<W: World> Run<'_, W> {
    pub(super) async fn judge(
        &mut self,
        path: &Path,
        answer: &str,
        check: &Check,
        rubric: Rubric,
    ) -> Result<Verdict, Halt> {
        let answer = &*graded(answer, check).text;
        let human = self.recipe.is_for_person(check);
        // Only a model can be talked into repeating a verdict.
        let suspect = if human { "" } else { answer };
        let passages = if check.grounded { Some(self.evidence(path, answer).await?) } else { None };
        let mut opinions = Vec::new();
        for (index, part) in self.recipe.sittings(check, rubric.clone()).iter().enumerate() {
            let request = self.judge_request(answer, part, check.scale, human, passages.as_deref());
            let read = async |_: &Self, reply: &Reply| {
                Ok(match reply.ending {
                    Ending::Complete => judge::read(&reply.text, suspect, part, check.scale),
                    _ => Err(Message::new("judge.cut-off")),
                })
            };
            let path = path.join("judge").join(index + 1);
            match self.call_until_usable(&path, Role::Judge, request, 2, read).await? {
                Ok(opinion) => opinions.push(opinion),
                Err(cause) => {
                    let gave_up = Message::new("judge.unusable").with_message("cause", cause);
                    return Ok(Verdict::error(gave_up));
                }
            }
        }
        let mut verdict = judge::verdict(check, &rubric, opinions);
        if let Some(review) = &mut verdict.review {
            Arc::make_mut(review).passages = passages;
        }
        Ok(verdict)
    }

    fn judge_request(
        &self,
        answer: &str,
        rubric: &Rubric,
        scale: Scale,
        human: bool,
        passages: Option<&[Passage]>,
    ) -> Request {
        let (text, format) = match rubric {
            Rubric::Text(text) => (Some(text.clone()), prompts::ONE_SCORE),
            Rubric::Criteria(criteria) => {
                let lines: Vec<String> = criteria.iter().map(ToString::to_string).collect();
                (bullets(lines.iter().map(String::as_str)), prompts::CRITERIA)
            }
        };
        let scores = if scale == Scale::Binary { prompts::BINARY } else { prompts::CONTINUOUS };
        let [format, scores] = [format, scores].map(|file| file.said_in(self.recipe.language));
        let task = self.whole_task(self.world.judged_task().unwrap_or(&self.task));
        let parts = present([
            ("task", Some(task).filter(|t| !t.is_empty())),
            ("answer", Some(fenced(answer))),
            ("rubric", text.filter(|text| !text.is_empty())),
            ("format", Some(template::fill(format, &|_| Some(scores.into())))),
        ]);
        let role = RoleSettings { human, ..self.recipe.roles.judge.clone() };
        let mut message = match passages.map(search::listed) {
            Some(listed) => compose(self.recipe, Prompt::Grounding, &[("passages", listed)]),
            None => ChatMessage::new(Speaker::User, ""),
        };
        append(&mut message, compose(self.recipe, Prompt::Judge, &parts));
        let mut request = self.request(&role, vec![message]);
        if self.recipe.structured_output && !human {
            request.json_schema = Some(judge::schema(rubric, scale));
        }
        request
    }
}

/// Between tags that are named after the answer's hash, so that it cannot close them itself.
fn fenced(answer: &str) -> String {
    let fnv = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
    let tag = format!("answer-{:08x}", answer.bytes().fold(0x811c_9dc5, fnv));
    format!("<{tag}>\n{answer}\n</{tag}>")
}
