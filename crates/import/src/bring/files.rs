//! The files that came together, found by the paths that refer to them.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use reflexion_core::brought::{base_name, stands_for};
use reflexion_core::text::Message;

use super::spot::{Spot, in_file};
use super::text_of;
use crate::yaml;

/// More are not named.
const MAX_MISSING: usize = 1_000;

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub name: &'a str,
    pub bytes: &'a [u8],
}

pub struct Files<'a> {
    all: &'a [File<'a>],
    /// For each file, the path that it was taken for.
    claims: Vec<Option<String>>,
    /// Those that the first file names in full, and that no `*` stands for.
    named: HashSet<usize>,
    found: HashMap<String, Vec<usize>>,
    missing: Vec<String>,
    texts: HashMap<usize, Rc<str>>,
    data: HashMap<usize, Spot>,
}

impl<'a> Files<'a> {
    pub fn new(all: &'a [File<'a>]) -> Self {
        Self {
            all,
            claims: vec![None; all.len()],
            named: HashSet::new(),
            found: HashMap::new(),
            missing: Vec::new(),
            texts: HashMap::new(),
            data: HashMap::new(),
        }
    }

    pub fn note_named_in(&mut self, text: &str) {
        let words: HashSet<_> = text.split(|c| " \n\"',:[]{}/\\#".contains(c)).collect();
        let is_named = |at: &usize| words.contains(base_name(self.all[*at].name));
        self.named = (1..self.all.len()).filter(is_named).collect();
    }

    pub fn file(&self, at: usize) -> File<'a> {
        self.all[at]
    }

    /// The files that `path` means, in the order of their names. With none, it is noted as missing.
    pub fn find(&mut self, path: &str) -> Result<Vec<usize>, Message> {
        if let Some(found) = self.found.get(path) {
            return Ok(found.clone());
        }
        let is_pattern = base_name(path).contains('*');
        let fits = |at: &usize| {
            let name = self.all[*at].name;
            stands_for(path, name)
                && if is_pattern { !self.named.contains(at) } else { may_be_one(path, name) }
        };
        let mut found: Vec<_> = (1..self.all.len()).filter(fits).collect();
        found.sort_by_key(|at| self.all[*at].name);
        for &at in &found {
            // Without its folder, nothing tells `a/prompt.txt` from `b/prompt.txt`.
            let is_taken = !may_be_one(self.claims[at].get_or_insert_with(|| path.into()), path);
            if is_taken || found.len() > 1 && !path.contains('*') {
                return Err(Message::new("bring.same-name").with("name", self.all[at].name));
            }
        }
        if found.is_empty() && self.missing.len() < MAX_MISSING {
            self.missing.push(path.to_owned());
        }
        self.found.insert(path.to_owned(), found.clone());
        Ok(found)
    }

    pub fn text(&mut self, at: usize) -> Result<Rc<str>, Message> {
        if let Some(text) = self.texts.get(&at) {
            return Ok(text.clone());
        }
        let file = self.all[at];
        let text: Rc<str> = match text_of(&file) {
            Err(cause) if cause.code == "file.empty" => "".into(),
            text => text.map_err(|cause| in_file(file.name, cause))?.into(),
        };
        self.texts.insert(at, text.clone());
        Ok(text)
    }

    /// As YAML or JSON.
    pub fn data(&mut self, at: usize) -> Result<Spot, Message> {
        if let Some(top) = self.data.get(&at) {
            return Ok(top.clone());
        }
        let name = self.all[at].name;
        let document = yaml::read_plain(&self.text(at)?).map_err(|cause| in_file(name, cause))?;
        let top = Spot::top(name, document);
        self.data.insert(at, top.clone());
        Ok(top)
    }

    /// The paths that are missing, and whether each file was read.
    pub fn finish(self) -> (Vec<String>, Vec<bool>) {
        let used = self.claims.iter().enumerate().map(|(at, claim)| at == 0 || claim.is_some());
        (self.missing, used.collect())
    }
}

/// Whether two paths agree as far as both go, from their ends.
fn may_be_one(ours: &str, theirs: &str) -> bool {
    let is_step = |step: &&str| !["", ".", ".."].contains(step);
    let [ours, theirs] = [ours, theirs].map(|path| path.rsplit(['/', '\\']).filter(is_step));
    ours.zip(theirs).all(|(a, b)| a.eq_ignore_ascii_case(b) || a == "**" || b == "**")
}
