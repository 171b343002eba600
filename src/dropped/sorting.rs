//! Each file goes to the view that takes its kind.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_browser::blobs;
use reflexion_core::brought::{key_note, without_keys};
use reflexion_core::recipe::{Problem, SourceKind};
use reflexion_core::record::Record;
use reflexion_core::text::Message;
use reflexion_workbench::files::{Kind, unfinished};
use serde_json::Value;
use web_sys::{DragEvent, File};

use super::rescued::take_back;
use crate::browser::files::{self, Imported};
use crate::browser::storage::{hand_ins, improvements};
use crate::browser::workers::{self, jobs};
use crate::class::{Class, read_hand_ins};
use crate::compare::Comparison;
use crate::improve::Address;
use crate::later::later;
use crate::notices::{Batch, Notices, notices};
use crate::paper::Paper;
use crate::playground::Playground;
use crate::recipe::{Editor, read_documents};
use crate::router::{Route, Router, router};
use crate::share::show_own;
use crate::widgets::{Pane, files_in};

/// What takes in files from any view.
pub fn importer(
    playground: Playground,
    comparison: Comparison,
    class: Class,
    paper: Paper,
) -> Callback<Vec<File>> {
    let sorter =
        Sorter { playground, comparison, class, paper, notices: notices(), router: router() };
    Callback::new(move |files| {
        let importing = later!(async Sorter::import(sorter: Sorter, files: Vec<File>) -> ());
        let notices = sorter.notices;
        spawn_local(async move {
            notices.found(notices.while_slow(Message::new("file.reading"), importing).await);
        });
    })
}

/// A file dropped anywhere on the page is imported.
pub fn accept_drops(import: Callback<Vec<File>>) {
    let with_files = |event: &DragEvent| {
        let transfer =
            event.data_transfer().filter(|data| data.types().includes(&"Files".into(), 0));
        transfer.inspect(|_| event.prevent_default())
    };
    window_event_listener(ev::dragover, move |event| _ = with_files(&event));
    window_event_listener(ev::drop, move |event| {
        _ = with_files(&event).map(|data| import.run(files_in(data.files())))
    });
}

#[derive(Clone, Copy)]
pub(super) struct Sorter {
    pub playground: Playground,
    pub comparison: Comparison,
    class: Class,
    paper: Paper,
    pub notices: Notices,
    pub router: Router,
}

/// A file with its kind, and with its text if that was needed to tell.
pub(super) type Sorted = (File, Kind, Result<String, Message>);

impl Sorter {
    /// Recipes come first, since documents and cases are for the recipe that is open then.
    async fn import(self, files: Vec<File>) {
        if let [file] = &files[..]
            && file.name().is_empty()
        {
            return self.take_pasted(file).await;
        }
        let count = files.len();
        let (is_alone, mut batch) = (count == 1, Batch::of(count));
        let comparing = self.router.is_at(Route::Compare);
        let wants_logs = self.router.is_at(Route::Paper);
        let mut kinds = Vec::new();
        for file in &files {
            kinds.push(Kind::by_opening(&file.name(), &opening(file).await));
        }
        // A stray file among a class's is reported there, and does not lead away to another view.
        let is_for_class = self.router.is_at(Route::Class) || kinds.contains(&Some(Kind::HandIn));
        if is_for_class && !files.is_empty() && !kinds.contains(&Some(Kind::Rescued)) {
            return self.take_hand_ins(files).await;
        }

        let mut sorted = Vec::new();
        for (file, kind) in files.into_iter().zip(kinds) {
            let (kind, text) = match kind {
                Some(Kind::HandIn) | None => {
                    let text = workers::importer::text(&file).await;
                    if text.as_ref().is_err_and(jobs::is_unavailable) {
                        batch.note(file.name(), text.map(drop));
                        continue;
                    }
                    (Kind::by_text(&file.name(), text.as_deref().unwrap_or_default()), text)
                }
                Some(kind) => (kind, Ok(String::new())),
            };
            sorted.push((file, kind, text));
        }
        if let Some((name, cause)) = self.bring_among(&mut sorted).await {
            batch.note(name, Err(cause));
        }

        let (mut texts, mut tables, mut has_news) = (Vec::new(), Vec::new(), false);
        for (file, kind, text) in sorted {
            // There, the reader of logs says on which line such a file is not one.
            let is_stray = wants_logs && matches!(kind, Kind::Text | Kind::Unknown);
            match if is_stray { Kind::Log } else { kind } {
                Kind::Cases => tables.push(file),
                Kind::Text => texts.push(file),
                Kind::Unknown if comparing => tables.push(file),
                kind => match self.take_in(&file, kind, text, comparing, is_alone).await {
                    Ok(false) if is_alone => {}
                    outcome => {
                        has_news = true;
                        batch.note(file.name(), outcome.map(drop));
                    }
                },
            }
        }

        let mut documents = None;
        if let Some(editor) = self.wanting_documents().filter(|_| !texts.is_empty()) {
            let (count, outcomes) = read_documents(editor, texts).await;
            outcomes.into_iter().for_each(|(name, outcome)| batch.note(name, outcome));
            documents = Some(Message::new("sources.added").with("count", count));
        } else if is_alone && texts.len() == 1 && self.is_prompt(&texts[0]).await {
            let name = texts[0].name();
            let said = Message::new("bring.opened-text").with("name", &name);
            if let Err(cause) = self.bring(texts, &[], said).await {
                batch.note(name, Err(cause));
            }
        } else if comparing {
            tables.append(&mut texts);
        } else {
            texts.iter().for_each(|file| batch.note(file.name(), Err(Message::new("import.text"))));
        }
        batch.report(self.notices, documents.filter(|_| !has_news));
        if !tables.is_empty() {
            if tables.len() == count {
                self.take_prompt_along().await;
            }
            self.comparison.arrivals.add(tables, comparing);
            self.router.go_to(Route::Compare);
        }
    }

    async fn take_hand_ins(self, files: Vec<File>) {
        let read = read_hand_ins(files).await;
        match &read[..] {
            [Ok(only)] if !self.router.is_at(Route::Class) && hand_ins::is_own(only).await => {
                show_own(self.playground, self.notices, only.clone()).await
            }
            _ => self.class.enter(read).await,
        }
    }

    /// Gives whether that is still to be said. A new setup offers its own undo.
    async fn take_in(
        self,
        file: &File,
        kind: Kind,
        text: Result<String, Message>,
        comparing: bool,
        is_alone: bool,
    ) -> Result<bool, Message> {
        let imported = match kind {
            Kind::Rescued => {
                return take_back(file, self.comparison, self.notices, self.router).await;
            }
            Kind::Experiment => {
                self.comparison.import(file).await?;
                self.router.go_to(Route::Compare);
                return Ok(false);
            }
            Kind::Improve => {
                let text = workers::importer::text(file).await?;
                Address::Saved(improvements::import(&text).await?.plan.id.clone()).visit();
                return Ok(false);
            }
            Kind::Log => {
                self.paper.open(workers::importer::log(file).await?);
                self.router.go_to(Route::Paper);
                return Ok(false);
            }
            Kind::Run => Imported::Run(Box::new(Record::read(&text?)?)),
            _ => {
                // The text is kept too, for its comments, so the keys go before it is read.
                let given = text?;
                let text = without_keys(&given);
                let document = read_recipe(&text).await?;
                let with_key = (text != given).then_some(file);
                if comparing && !document.is_null() {
                    // One that the next file displaces is kept as a draft.
                    self.comparison.setup.adopt(document, is_alone);
                    self.note_key(with_key, self.comparison.setup.editor);
                    return Ok(false);
                }
                self.playground.adopt(Imported::Recipe { document, text }).await;
                self.note_key(with_key, self.playground.editor);
                return Ok(true);
            }
        };
        self.playground.adopt(imported).await;
        Ok(true)
    }

    /// Says above the forms of `editor`, where it stays, that its recipe has lost a key.
    fn note_key(self, with_key: Option<&File>, editor: Editor) {
        if let Some(file) = with_key {
            let notes = vec![key_note()];
            editor.report.set(Some(files::Report {
                files: vec![file.clone()],
                notes,
                missing: Vec::new(),
            }));
            if !editor.comparing {
                self.playground.arrive_at(Pane::Recipe);
            }
        }
    }

    /// The forms in view, if a text file is for their sources.
    fn wanting_documents(self) -> Option<Editor> {
        let editor = match self.router.route.get_untracked() {
            Route::Playground => self.playground.editor,
            Route::Compare => self.comparison.setup.editor,
            _ => return None,
        };
        let recipe = editor.recipe.read_untracked();
        (recipe.uses_sources() || recipe.sources.kind == SourceKind::Own).then_some(editor)
    }
}

async fn opening(file: &File) -> String {
    match file.slice_with_i32_and_i32(0, Kind::OPENING_BYTES) {
        Ok(start) => blobs::text(&start).await.unwrap_or_default(),
        Err(_) => String::new(),
    }
}

/// The document may hold mistakes, and is `Null` if the YAML itself has one.
async fn read_recipe(text: &str) -> Result<Value, Message> {
    match jobs::read_yaml(text.to_owned()).await {
        Ok(file) => match &unfinished::objections(&file)[..] {
            [] => Ok(file.value),
            problems => {
                Err(Problem::listed_by(problems, &|one| files::on_its_line(one, Some(&file))))
            }
        },
        Err(cause) if unfinished::has_slip(text, &cause) => Ok(Value::Null),
        Err(cause) => Err(cause),
    }
}
