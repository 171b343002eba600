//! Choosing files.

use leptos::html;
use leptos::prelude::*;
use web_sys::{File, FileList};

use super::button;

/// A button that asks for files of the kinds in `accept`.
pub fn file_button(
    class: &'static str,
    label: String,
    accept: &'static str,
    chosen: impl Fn(Vec<File>) + 'static,
) -> AnyView {
    fn draw(
        class: &'static str,
        label: String,
        accept: &'static str,
        chosen: Box<dyn Fn(Vec<File>)>,
    ) -> AnyView {
        let picker = NodeRef::<html::Input>::new();
        let changed = move |_| {
            if let Some(picker) = picker.get_untracked() {
                chosen(files_in(picker.files()));
                // Or choosing the same file again, once it is mended, would do nothing.
                picker.set_value("");
            }
        };
        view! {
            {button(class, None, label, move || _ = picker.get_untracked().map(|picker| picker.click()))}
            <input type="file" hidden multiple accept=accept node_ref=picker on:change=changed />
        }
        .into_any()
    }
    draw(class, label, accept, Box::new(chosen))
}

/// Asks for files of any kind that may be dropped on the page.
pub fn import_button(class: &'static str, label: String, import: Callback<Vec<File>>) -> AnyView {
    let accept = ".yaml,.yml,.json,.txt,.md,.csv,.tsv,.xlsx,.jsonl,.ndjson,.gz,.sh,.j2,.js,.py";
    file_button(class, label, accept, move |files| import.run(files))
}

pub fn files_in(list: Option<FileList>) -> Vec<File> {
    list.iter().flat_map(|list| (0..list.length()).filter_map(|at| list.get(at))).collect()
}
