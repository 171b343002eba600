//! Self-written tests: the model writes them from the task alone, and they drive the loop.

use super::compose::{compose, joined};
use super::{Checker, Run, World};
use reflexion_checks::code;
use reflexion_core::recipe::Language;
use reflexion_core::recipe::prompts::{self, Prompt};
use reflexion_core::record::*;
use reflexion_core::text::Message;

impl<W: World> Run<'_, W> {
    pub(super) async fn write_tests(&mut self, trial: &Path) -> Result<(), Halt> {
        let Some(language) = self.recipe.self_tests else { return Ok(()) };
        let path = trial.join("tests");
        if self.log.is_recorded(&path) {
            self.log.replay_under(&path);
        } else {
            let tests = self.ask_for_tests(&path, language).await?;
            self.log.append(path, Happening::TestsWritten { tests }).await;
        }
        self.take_in_tests();
        Ok(())
    }

    /// Makes the tests that the run has written its last visible check.
    pub(super) fn take_in_tests(&mut self) {
        self.task.visible = self.recipe.task_with(&self.state().self_tests).visible;
    }

    async fn ask_for_tests(
        &mut self,
        path: &Path,
        language: Language,
    ) -> Result<Vec<String>, Halt> {
        let format = match language {
            Language::Python => prompts::PYTHON_TESTS,
            Language::JavaScript => prompts::JAVASCRIPT_TESTS,
        };
        let format = format.said_in(self.recipe.language);
        let parts = [
            ("task", joined(&self.task.system, &self.asked(&self.task))),
            ("format", format.into()),
        ];
        let roles = &self.recipe.roles;
        let role = roles.tester.or_model_of(&roles.actor);
        let request = self.request(&role, vec![compose(self.recipe, Prompt::Tests, &parts)]);

        // The names that an answer can be expected to define, and those that the setup does.
        let checks = self.task.visible.iter().chain(&self.task.hidden);
        let given = checks.flat_map(|check| [&check.setup, &check.entry_point]).flatten();
        let named = self.task.texts().chain(given.map(String::as_str));
        let named = named.collect::<Vec<_>>().join("\n");

        let read = async |run: &Self, reply: &Reply| {
            // The last line of a reply that was cut off may parse, and yet be half a test.
            let whole_lines = match reply.ending {
                Ending::Complete => &reply.text,
                _ => reply.text.rsplit_once('\n').map_or("", |(whole, _)| whole),
            };
            let usable = run.world.checker().usable_tests(whole_lines, language);
            let tests = run.unless_stopped(usable).await?.map_err(Halt::error)?;
            let tests = code::about_task(tests, &named, language);
            Ok(if tests.is_empty() { Err(Message::new("self-tests.none")) } else { Ok(tests) })
        };
        let tests = self.call_until_usable(path, Role::Tester, request, 2, read).await?;
        tests.map_err(|_| Halt::error(Message::new("self-tests.unusable")))
    }
}
