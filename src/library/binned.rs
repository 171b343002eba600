//! What is in the Library's bin.

use leptos::prelude::*;

use super::bin::Bin;
use super::when::when;
use crate::browser::storage::bin::{self, Item, Kind};
use crate::notices::notices;
use crate::widgets::{Icon, button, hint, icon_button, list, modal};
use crate::{t, t_count};

/// Rows drawn at first, and added by each "Show more".
const PAGE: usize = 50;

/// It is drawn only while it holds something.
pub fn binned(bin: Bin) -> AnyView {
    let version = notices().library_version;
    let items = Memo::new(move |_| {
        version.track();
        bin::items()
    });
    let (doomed, shown) = (RwSignal::new(None::<Vec<Item>>), RwSignal::new(PAGE));
    let holds_any = Memo::new(move |_| !items.read().is_empty());
    let section = move || {
        let newest = move || items.read().iter().rev().take(shown.get()).cloned().collect();
        let more = move || button("", None, t("action.more"), move || *shown.write() += PAGE);
        view! {
            <section class="bin" aria-label=t("bin.title")>
                <div class="library-head">
                    <div><h3>{t("bin.title")}</h3>{hint(t("bin.intro"))}</div>
                    {button("", Some(Icon::Bin), t("bin.empty"), move || doomed.set(Some(items.get_untracked())))}
                </div>
                <ul>{list(newest, move |item| row(bin, item, doomed))}</ul>
                {move || (shown.get() < items.read().len()).then(more)}
            </section>
        }
    };
    (
        move || holds_any.get().then(section),
        move || doomed.get().map(|all| question(bin, all, doomed)),
    )
        .into_any()
}

fn row(bin: Bin, item: Item, doomed: RwSignal<Option<Vec<Item>>>) -> AnyView {
    let kind = match item.kind {
        Kind::Run => t("bin.run"),
        Kind::Draft => t("bin.draft"),
        Kind::Experiment => t("bin.experiment"),
        Kind::Improve => t("improve.name"),
        Kind::Lesson => t("notebook.lesson"),
        Kind::HandIns => t_count("bin.hand-ins", item.ids.len()),
    };
    let (title, facts) = (item.title.clone(), format!("{kind} · {}", when(&item.deleted)));
    let item = StoredValue::new(item);
    view! {
        <li class="card">
            <div class="binned"><strong>{title}</strong><span class="hint">{facts}</span></div>
            {button("quiet", None, t("bin.restore"), move || bin.restore(&item.get_value()))}
            {icon_button(Icon::Bin, t("bin.destroy"), move || doomed.set(Some(vec![item.get_value()])))}
        </li>
    }
    .into_any()
}

fn question(bin: Bin, items: Vec<Item>, doomed: RwSignal<Option<Vec<Item>>>) -> AnyView {
    let warning = t_count("bin.sure", items.len());
    let destroy = move || {
        bin.destroy(items.clone());
        doomed.set(None);
    };
    let body = view! {
        <div class="dialog-body">
            <p>{warning}</p>
            <div class="actions">{button("stop", Some(Icon::Bin), t("bin.destroy"), destroy)}</div>
        </div>
    };
    modal("", t("bin.destroy"), move || _ = doomed.try_set(None), body.into_any())
}
