//! Opening a request, a promptfoo config or a prompt.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::blobs;
use reflexion_core::brought::{Brought, Shape, stands_for};
use reflexion_core::experiment::setup::{as_brought, as_single_try};
use reflexion_core::text::{self, Message};
use reflexion_workbench::files::Kind;
use reflexion_workbench::files::stored::Draft;
use web_sys::File;

use super::sorting::{Sorted, Sorter};
use crate::browser::files::{Report, pasted};
use crate::browser::storage::settings::Scope;
use crate::browser::workers::importer;
use crate::router::Route;
use crate::widgets::Pane;

/// The hash of the Playground's document, as it last went to Compare, and of its title there.
const TAKEN_ALONG: &str = "playground.taken-along";

impl Sorter {
    /// Rows go to the dialog of cases, and so does no text at all, to be pasted there.
    pub(super) async fn take_pasted(self, file: &File) {
        let text = blobs::text(file).await.unwrap_or_default();
        let is_prose = || !text.is_empty() && Kind::by_text(".txt", &text) == Kind::Text;
        if Shape::of("", &text).is_some() || !self.router.is_at(Route::Compare) && is_prose() {
            let said = Message::new("bring.opened");
            if let Err(cause) = self.bring(vec![file.clone()], &[], said).await {
                self.notices.error(Message::new("bring.refused").with_message("cause", cause));
            }
        } else {
            if !text.is_empty() {
                self.take_prompt_along().await;
            }
            self.comparison.arrivals.paste(text);
            self.router.go_to(Route::Compare);
        }
    }

    /// Cases open in Compare. A prompt in the Playground that was brought, or waits for its
    /// variables, is what they are for. It stays behind if Compare has that task already, since it
    /// may have been worked on there.
    pub(super) async fn take_prompt_along(self) {
        let editor = self.playground.editor;
        let (document, report) = (editor.document.get_untracked(), editor.report.get_untracked());
        let is_waiting =
            document["cases"].is_null() && !editor.recipe.read_untracked().variables(0).is_empty();
        if !self.router.is_at(Route::Playground) || report.is_none() && !is_waiting {
            return;
        }
        let mark = async || {
            let both = (document.to_string(), self.comparison.task_title().await);
            BuildHasherDefault::<DefaultHasher>::new().hash_one(both).to_string()
        };
        if Scope::Device.get(TAKEN_ALONG) != Some(mark().await) {
            let bare =
                || Report { files: vec![pasted("")], notes: Vec::new(), missing: Vec::new() };
            let (recipe, report) = (as_brought(document.clone()), report.unwrap_or_else(bare));
            self.comparison.take_brought(recipe, report).await;
            Scope::Device.set(TAKEN_ALONG, Some(&mark().await));
        }
    }

    /// In Compare, prose with no variable may be a column of cases, and its dialog asks.
    pub(super) async fn is_prompt(self, file: &File) -> bool {
        !self.router.is_at(Route::Compare)
            || importer::text(file).await.is_ok_and(|text| Shape::of("", &text).is_some())
    }

    /// Opens the config or the request among `sorted`, or completes the one that is open. What is
    /// left there is for others. Gives the name of one that is refused, and why.
    pub(super) async fn bring_among(self, sorted: &mut Vec<Sorted>) -> Option<(String, Message)> {
        let first = |shape| sorted.iter().position(|(_, kind, _)| *kind == Kind::Brought(shape));
        // A config's chat prompt looks like a request, and so does the body of a curl command.
        let lead = [Shape::Config, Shape::Curl, Shape::Request, Shape::OtherCall].map(first);
        let mut files = match self.waiting_for(sorted).filter(|_| lead[0].is_none()) {
            Some(files) => files,
            None => vec![sorted.remove(lead.into_iter().flatten().next()?).0],
        };
        let is_ours = |kind| {
            matches!(kind, Kind::Rescued | Kind::Experiment | Kind::Improve | Kind::Run | Kind::Log)
        };
        let beside: Vec<_> = sorted.extract_if(.., |(_, kind, _)| !is_ours(*kind)).collect();
        let tables = beside.iter().filter(|(_, kind, _)| *kind == Kind::Cases);
        let tables: Vec<_> = tables.map(|(file, ..)| file.clone()).collect();
        files.extend(beside.into_iter().map(|(file, ..)| file));

        let name = files[0].name();
        match self.bring(files, &tables, Message::new("import.done").with("name", &name)).await {
            Ok(left) => {
                sorted.extend(left.into_iter().map(|file| (file, Kind::Cases, Ok(String::new()))));
                None
            }
            Err(cause) => Some((name, cause)),
        }
    }

    /// The files of the config in Compare, if it lacks one of `sorted`. One that comes again is left out.
    fn waiting_for(self, sorted: &[Sorted]) -> Option<Vec<File>> {
        let mut report = self.comparison.setup.editor.report.get_untracked()?;
        let names: Vec<_> = sorted.iter().map(|(file, ..)| file.name()).collect();
        let is_wanted = |name: &String| report.missing.iter().any(|path| stands_for(path, name));
        let companions = report.files.split_off(1);
        report.files.extend(companions.into_iter().filter(|old| !names.contains(&old.name())));
        names.iter().any(is_wanted).then_some(report.files)
    }

    /// Opens the first of `files`, which may refer to the others. Gives those that it does not
    /// read and that `are_cases`, to come next. In the Playground, `said` offers to undo it.
    pub(super) async fn bring(
        self,
        files: Vec<File>,
        are_cases: &[File],
        said: Message,
    ) -> Result<Vec<File>, Message> {
        let Brought { recipe, mut notes, missing, used } = importer::recipe(&files).await?;
        let (mut kept, mut tables, mut unused) = (Vec::new(), Vec::new(), Vec::new());
        for (file, is_used) in files.into_iter().zip(used) {
            match is_used {
                true => kept.push(file),
                false if are_cases.contains(&file) => tables.push(file),
                false => unused.push(file.name()),
            }
        }
        if !unused.is_empty() {
            notes.push(Message::new("bring.unused").with_arg("names", text::all_of(&unused)));
        }
        // More cases may be on their way, and only Compare shows other wordings.
        let is_small = recipe["cases"][1].is_null()
            && recipe["compare"]["prompts"].is_null()
            && missing.is_empty()
            && tables.is_empty();
        let report = Report { files: kept, notes, missing };
        if is_small && self.router.is_at(Route::Playground) {
            let (playground, before) = (self.playground, self.playground.editor.draft());
            playground.load_draft(Draft::new(String::new(), as_single_try(recipe))).await;
            playground.editor.save();
            Scope::Device.set(TAKEN_ALONG, None);
            playground.editor.report.set(Some(report));
            playground.arrive_at(Pane::Recipe);
            self.notices
                .offer_undo(said, move || spawn_local(playground.load_draft(before.clone())));
        } else {
            self.comparison.take_brought(recipe, report).await;
            self.router.go_to(Route::Compare);
        }
        Ok(tables)
    }
}
