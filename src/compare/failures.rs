//! Why runs failed: their causes beside a window of rows, which the worker is asked for.

use leptos::ev::KeyboardEvent;
use leptos::html;
use leptos::prelude::*;
use reflexion_core::experiment::failures::{Heading, Query, ROWS, Row, Window};
use reflexion_core::experiment::view::Filter;
use reflexion_core::experiment::view::RECORDED;
use reflexion_core::protocol::Command;
use reflexion_core::text::{self, Message};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition};

use super::comparison::Comparison;
use super::labels;
use crate::browser::workers::experiments;
use crate::t;
use crate::widgets::*;

/// Where the person is among the failures. It outlasts a visit to one of their runs.
#[derive(Clone, Copy, Default)]
pub struct Bookmark {
    query: RwSignal<Query>,
    /// The row that is to have the keyboard once its window is drawn, counted over all windows.
    landing: StoredValue<Option<usize>>,
}

impl Bookmark {
    pub fn clear(self) {
        self.query.set(Query::default());
        self.landing.set_value(None);
    }

    /// Asks for other rows, from their start.
    fn ask(self, change: impl FnOnce(&mut Query)) {
        self.landing.set_value(None);
        self.query.update(|query| {
            query.from = 0;
            change(query);
        });
        find(".failure-rows").inspect(|frame| frame.set_scroll_top(0));
    }
}

/// `open` is given the run of the row that is pressed.
pub fn failures(
    comparison: Comparison,
    id: String,
    arms: Vec<String>,
    open: Callback<usize>,
) -> AnyView {
    let bookmark = comparison.bookmark;
    let (progress, own) = (comparison.progress(), id.clone());
    let resource = LocalResource::new(move || {
        progress.track();
        let (id, query) = (id.clone(), bookmark.query.get());
        async move { experiments::ask::<Window>(Command::Failures(id, query)).await }
    });
    let answer = latest(resource);
    let window = Memo::new(move |_| answer.get().and_then(Result::ok).unwrap_or_default());
    let trouble = move || {
        // Another experiment has been opened, and is about to take this one's place.
        let cause = answer.get()?.err().filter(|cause| cause.code != "compare.gone")?;
        Some(failure(&cause, move || resource.refetch()))
    };
    Effect::new(move || {
        let (from, count) = window.with(|it| (it.from, it.rows.len()));
        let is_here = |row: &mut usize| (from..from + count).contains(row);
        if let Some(row) = bookmark.landing.write_value().take_if(is_here) {
            request_animation_frame(move || enter_row(row - from));
        }
    });
    let has_any = Memo::new(move |_| window.with(|it| it.failed + it.corrected > 0));
    let card = move || has_any.get().then(|| untrack(|| card(comparison, window, &arms, open)));
    // A first try that only the loop mended is a failure of the prompt's too.
    let has_mended = move || {
        let snapshot = comparison.snapshot.read();
        (0..snapshot.flags.len()).any(|case| snapshot.holds(case, Filter::Recovered))
    };
    let fails = Memo::new(move |_| window.read().failed > 0 || has_mended());
    let improve = move || fails.get().then(|| crate::improve::offer(own.clone()));
    (trouble, improve, card).into_any()
}

fn card(
    comparison: Comparison,
    window: Memo<Window>,
    arms: &[String],
    open: Callback<usize>,
) -> AnyView {
    let bookmark = comparison.bookmark;
    let query = bookmark.query;
    let arm = |id| {
        let each = arms.iter().enumerate().map(|(at, name)| (at.to_string(), name.clone()));
        let options = [(String::new(), t("failures.all-arms"))].into_iter().chain(each).collect();
        let chosen =
            Signal::derive(move || query.read().arm.map(|at| at.to_string()).unwrap_or_default());
        select(id, options, chosen, move |at| bookmark.ask(|query| query.arm = at.parse().ok()))
    };
    let search = |id: String| {
        view! {
            <input
                id=id
                type="search"
                autocomplete="off"
                placeholder=t("failures.find")
                prop:value=query.get_untracked().text
                on:input=move |event| bookmark.ask(|query| query.text = event_target_value(&event))
            />
        }
        .into_any()
    };
    let failed = move || counted("failures.runs", window.read().failed);
    let keys = move || window.read().groups.iter().map(|group| group.key.clone()).collect();
    let unlisted = move || {
        let count = window.read().unlisted;
        (count > 0).then(|| hint(counted("failures.unlisted", count)))
    };
    let rows = move || window.read().rows.iter().map(|it| (it.run, it.cause.clone())).collect();
    let has_labels = Memo::new(move |_| window.read().rows.iter().any(|it| it.label.is_some()));
    let can_correct = comparison.id().is_some_and(|id| id != RECORDED);
    let keys_hint = move || (can_correct && has_labels.get()).then(|| hint(t("label.hint")));
    view! {
        <section class="card sheet failures" aria-label=t("failures.title") on:keydown=move |event| step(bookmark, window, &event)>
            <div class="results-head">
                <div><h3>{t("failures.title")}</h3><p class="hint">{failed}</p></div>
                <div class="failure-filters">
                    {(arms.len() > 1).then(|| labelled("bare", t("failures.arm"), arm))}
                    {labelled("bare", t("failures.find"), search)}
                </div>
            </div>
            <div class="failure-panes">
                <div class="causes" role="group" aria-label=t("failures.causes")>
                    {list(keys, move |key| cause(bookmark, window, key))}
                    {unlisted}
                </div>
                <div class="failure-window">
                    {pager(bookmark, window)}
                    <ul class="failure-rows">{list(rows, move |key| row(comparison, window, key, open))}</ul>
                </div>
            </div>
            {hint(t("failures.hint"))}
            {keys_hint}
        </section>
    }
    .into_any()
}

fn counted(code: &str, count: usize) -> String {
    Message::new(code).with("count", text::grouped(count as u64)).to_string()
}

/// A group's button. It stays while its count changes, and so keeps the keyboard.
fn cause(bookmark: Bookmark, window: Memo<Window>, key: String) -> AnyView {
    let key = StoredValue::new(key);
    let heading = Memo::new(move |_| {
        window.read().groups.iter().find(|group| group.key == *key.read_value()).cloned()
    });
    let part = move |read: fn(Heading) -> String| move || heading.get().map(read);
    let is_open = Memo::new(move |_| window.read().group.as_ref() == Some(&*key.read_value()));
    let share = move || {
        let most = window.read().groups.iter().map(|group| group.count).fold(1, usize::max);
        format!("{}%", heading.get().map_or(0, |own| 100 * own.count / most))
    };
    let press = move |_| {
        let group = (!is_open.get_untracked()).then(|| key.get_value());
        bookmark.ask(|query| query.group = group)
    };
    view! {
        <button type="button" aria-pressed=move || is_open.get().to_string() style=("--share", share) on:click=press>
            <strong>{part(|it| it.title)}</strong>
            <b>{part(|it| text::grouped(it.count as u64))}</b>
            <span class="hint">{part(|it| it.check)}</span>
        </button>
    }
    .into_any()
}

fn pager(bookmark: Bookmark, window: Memo<Window>) -> AnyView {
    let position = move || {
        let window = window.read();
        let [first, last, total] = [window.from + 1, window.from + window.rows.len(), window.total]
            .map(|number| text::grouped(number as u64));
        let position = Message::new("failures.position").with("first", first).with("last", last);
        if window.total == 0 {
            t("failures.no-match")
        } else {
            position.with("total", total).to_string()
        }
    };
    let turn = move |by: isize| {
        let (page, pages) =
            window.with_untracked(|it| (it.from / ROWS, it.total.div_ceil(ROWS).max(1)));
        bookmark.ask(|query| query.from = (page + pages).saturating_add_signed(by) % pages * ROWS);
    };
    let has_pages = Memo::new(move |_| window.read().total > ROWS);
    let buttons = move || {
        let previous = icon_button(Icon::Left, t("failures.previous"), move || turn(-1));
        (previous, icon_button(Icon::Right, t("failures.next"), move || turn(1)))
    };
    view! {
        <div class="failure-pager">
            <p class="hint" aria-live="polite">{position}</p>
            {move || has_pages.get().then(buttons)}
        </div>
    }
    .into_any()
}

/// That of a run and a cause. It stays while its label is corrected, and so keeps the keyboard.
fn row(
    comparison: Comparison,
    window: Memo<Window>,
    key: (usize, String),
    open: Callback<usize>,
) -> AnyView {
    let (run, cause) = (key.0, StoredValue::new(key.1.clone()));
    let is_own = move |it: &Row| it.run == run && it.cause == *cause.read_value();
    let row = Memo::new(move |_| window.read().rows.iter().find(|it| is_own(it)).cloned());
    let label = Memo::new(move |_| row.read().as_ref()?.label.clone());
    let name = row.read_untracked().as_ref().map(|it| it.name.clone()).unwrap_or_default();
    let watch = move |_| {
        let at = window.with_untracked(|it| Some(it.from + it.rows.iter().position(is_own)?));
        comparison.bookmark.landing.set_value(at);
        open.run(run);
    };
    let first = NodeRef::<html::Button>::new();
    let rest = Callback::new(move |()| _ = first.get_untracked().map(|button| button.focus()));
    let has_label = Memo::new(move |_| label.read().is_some());
    let can_correct = comparison.id().is_some_and(|id| id != RECORDED);
    let controls = move || {
        (can_correct && has_label.get())
            .then(|| labels::controls(comparison, key.clone(), label, rest))
    };
    let title = Message::new("failures.watch").with("run", &name).to_string();
    view! {
        <li>
            {move || row.get().and_then(|it| it.opens).map(|title| view! { <h4>{title}</h4> })}
            <div class="failure-row">
                <button type="button" class="link" node_ref=first aria-label=title on:click=watch>
                    {Icon::Play.view()}{name}
                </button>
                {move || row.get().map(facts)}
                {controls}
            </div>
        </li>
    }
    .into_any()
}

fn facts(Row { input, expected, why, got, label, .. }: Row) -> AnyView {
    let value = |text: String| match text.trim().is_empty() {
        true => view! { <i class="hint">{t("failures.empty")}</i> }.into_any(),
        false => view! { <samp>{text}</samp> }.into_any(),
    };
    let tone = if label.is_some_and(|label| label.is_mended) { "good" } else { "bad" };
    view! {
        <dl>
            <div><dt class="unseen">{t("failures.input")}</dt><dd>{input}</dd></div>
            <div class="good"><dt>{t("failures.expected")}</dt><dd>{expected.map(value)}{why.map(hint)}</dd></div>
            <div class=tone><dt>{t("failures.got")}</dt><dd>{value(got)}</dd></div>
        </dl>
    }
    .into_any()
}

/// Takes the keyboard to the next or the previous row, which may be in another window.
fn step(bookmark: Bookmark, window: Memo<Window>, event: &KeyboardEvent) {
    let target: Element = event_target(event);
    let by = match event.key().as_str() {
        _ if event.alt_key() || event.ctrl_key() || event.meta_key() => return,
        _ if target.matches("input, select, textarea") == Ok(true) => return,
        key @ ("r" | "e" | "u") => return press_in_row(&target, key, event),
        "ArrowDown" | "j" => 1,
        "ArrowUp" | "k" => -1,
        _ => return,
    };
    event.prevent_default();
    let Some(item) = target.closest(".failure-rows > li").ok().flatten() else {
        return enter_row(0);
    };
    let above =
        std::iter::successors(item.previous_element_sibling(), Element::previous_element_sibling);
    let (from, total) = window.with_untracked(|it| (it.from, it.total));
    match (from + above.count()).checked_add_signed(by).filter(|next| *next < total) {
        Some(next) if (from..from + ROWS).contains(&next) => enter_row(next - from),
        Some(next) => {
            bookmark.landing.set_value(Some(next));
            bookmark.query.write().from = next;
        }
        None => {}
    }
}

/// Presses the button that has `key` as its shortcut, in the row of `target`.
fn press_in_row(target: &Element, key: &str, event: &KeyboardEvent) {
    let row = target.closest(".failure-row").ok().flatten();
    let button =
        row.and_then(|row| row.query_selector(&format!("[aria-keyshortcuts={key}]")).ok()?);
    if let Some(button) = button {
        event.prevent_default();
        button.unchecked_into::<HtmlElement>().click();
    }
}

/// Gives the keyboard to row `at` of the window, and brings all of it into view.
fn enter_row(at: usize) {
    let item = format!(".failure-rows > li:nth-child({})", at + 1);
    if let Some((button, item)) = find(&format!("{item} button")).zip(find(&item)) {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        item.scroll_into_view_with_scroll_into_view_options(&options);
        _ = button.unchecked_into::<HtmlElement>().focus();
    }
}

fn find(selector: &str) -> Option<Element> {
    document().query_selector(selector).ok()?
}
