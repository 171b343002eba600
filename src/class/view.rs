//! The class table: the hand-ins of one exercise, a row for each attendee.

use leptos::prelude::*;
use leptos::task::spawn_local;
use reflexion_core::text::{self, Message};
use reflexion_workbench::files::stored;
use reflexion_workbench::share::class::{self, Bar, Row};
use reflexion_workbench::share::{HandIn, Line, Standing};
use web_sys::File;

use super::state::{Class, Intake};
use crate::browser::files;
use crate::browser::storage::bin::Kind;
use crate::browser::storage::hand_ins;
use crate::browser::storage::settings::Scope;
use crate::library::Bin;
use crate::notices::{Notices, notices};
use crate::playground::{Playground, passage, standing_badge, standing_name, tone, written};
use crate::stage::Origin;
use crate::widgets::*;
use crate::{t, t_count};

/// What the table's rows act on.
#[derive(Clone, Copy)]
struct Table {
    /// Of every exercise.
    lines: Memo<Vec<Line>>,
    intake: RwSignal<Option<Intake>>,
    bin: Bin,
    /// Is given a hand-in's id, and its attendee as the table names them.
    open: Callback<(String, String)>,
}

impl Table {
    /// Moves the hand-ins that are `meant` to the Library's bin, where they stand under `title`.
    fn remove(self, title: &str, meant: impl Fn(&Line) -> bool) {
        let ids = self
            .lines
            .read_untracked()
            .iter()
            .filter(|it| meant(it))
            .map(|it| it.id.clone())
            .collect();
        self.intake.set(None);
        self.bin.discard(Kind::HandIns, ids, title);
    }
}

pub fn view(state: Class, playground: Playground, import: Callback<Vec<File>>) -> AnyView {
    let notices = notices();
    let resource = LocalResource::new(move || {
        notices.library_version.track();
        hand_ins::lines()
    });
    let stored = latest(resource);
    let lines = Memo::new(move |_| stored.get().and_then(Result::ok).unwrap_or_default());
    let open = Callback::new(move |(id, attendee)| open(playground, notices, id, attendee));
    let whole = Table { lines, intake: state.intake, bin: Bin::new(playground.editor), open };
    let anonymous = RwSignal::new(Scope::Device.get(hand_ins::ANONYMOUS).is_some());
    let exercises = Memo::new(move |_| class::exercises(&lines.read()));
    let chosen = Memo::new(move |_| {
        let (all, wanted) = (exercises.read(), state.exercise.get());
        let found = all.iter().find(|(id, ..)| Some(id) == wanted.as_ref()).or(all.first());
        found.map(|(id, title, _)| (id.clone(), title.clone()))
    });
    let id = Signal::derive(move || chosen.get().unwrap_or_default().0);
    let rows = Memo::new(move |_| class::rows(&lines.read(), &id.get(), anonymous.get()));

    let choice = move || {
        let option = |(id, title, count): (String, String, usize)| {
            (id, Message::new("class.option").with("title", title).with("count", count).to_string())
        };
        let options: Vec<_> = exercises.get().into_iter().map(option).collect();
        let choose = move |id| state.exercise.set(Some(id));
        (options.len() > 1).then(|| {
            labelled("class-choice", t("class.several"), |own| select(own, options, id, choose))
        })
    };
    let hide_names = move |on: bool| {
        Scope::Device.set(hand_ins::ANONYMOUS, on.then_some(""));
        // Its refusals name files, and files are named after people.
        state.intake.set(None);
        anonymous.set(on);
    };
    let export = move || {
        let name = stored::file_name(&chosen.get_untracked().unwrap_or_default().1, "class.csv");
        let rows = rows.get_untracked();
        files::download(&name, &class::spreadsheet(&rows));
    };
    let clear = move || {
        let (id, title) = chosen.get_untracked().unwrap_or_default();
        whole.remove(&title, |line| line.exercise == id);
    };
    let has_rows = Memo::new(move |_| chosen.read().is_some());
    let caution =
        move || rows.read().iter().any(|row| !row.line.ruled).then(|| hint(t("class.trust")));
    let content = move || match has_rows.get() {
        false => match stored.get() {
            None => ().into_any(),
            Some(Ok(_)) => view! { <p class="empty">{t("class.empty")}</p> }.into_any(),
            Some(Err(cause)) => failure(&cause, move || resource.refetch()),
        },
        true => view! {
            <section class="class-sheet card">
                <h3>{move || chosen.get().map(|(_, title)| title)}</h3>
                {move || chart(&rows.read())}
                <div class="actions">
                    {button("", None, t("class.export"), export)}
                    {button("quiet", Some(Icon::Bin), t("class.clear"), clear)}
                </div>
                {table(whole, rows)}
                {caution}
            </section>
        }
        .into_any(),
    };

    view! {
        <main class="library class">
            <div class="library-head">
                <div><h2>{t("class.title")}</h2>{hint(t("class.intro"))}</div>
                {import_button("primary", t("class.add-files"), import)}
            </div>
            {paste(state)}
            {checkbox(t("class.hide-names"), anonymous.into(), hide_names)}
            <div class="intake" role="status">{move || state.intake.get().map(intake)}</div>
            {choice}
            {content}
        </main>
    }
    .into_any()
}

fn paste(state: Class) -> AnyView {
    let (text, given) = (StoredValue::new(String::new()), RwSignal::new(String::new()));
    let add = move || {
        let pasted = text.get_value();
        spawn_local(async move {
            // Text with a bad link in it stays, to be mended.
            if !pasted.trim().is_empty()
                && state.take_pasted(pasted.clone()).await
                && text.try_get_value() == Some(pasted)
            {
                text.set_value(String::new());
                given.set(String::new());
            }
        });
    };
    let typed = Box::new(move |typed| text.set_value(typed));
    let field = labelled("bare", t("class.links"), |id| {
        text_area(id, Look::Code, t("class.links"), given.into(), false.into(), typed)
    });
    view! { <div class="class-paste">{field} {button("", Some(Icon::Plus), t("class.add-links"), add)}</div> }.into_any()
}

fn intake(Intake { added, known, newer, refusals }: Intake) -> AnyView {
    let counts = [("class.added", added), ("class.newer", newer), ("class.known", known)];
    let said: Vec<_> = counts.iter().filter(|it| it.1 > 0).map(|it| t_count(it.0, it.1)).collect();
    let refused = refusals.iter().map(|cause| note("bad", cause.to_string())).collect_view();
    ((!said.is_empty()).then(|| note("good", said.join(" "))), refused).into_any()
}

fn chart(rows: &[Row]) -> AnyView {
    let met = rows.iter().filter(|row| row.line.standing == Standing::Met).count();
    let sentence = Message::new("class.summary").with("met", met).with("total", rows.len());
    let bars = class::bars(rows);
    let most = bars.iter().map(|bar| bar.count).max().unwrap_or(1);
    let bar = |Bar { standing, trials, count }| {
        let label = trials
            .map_or_else(|| standing_name(standing), |it| t_count("class.met-in", it as usize));
        view! {
            <li class=tone(standing)>
                <span>{label}</span>
                <span class="class-bar" style=("--share", format!("{}%", 100 * count / most))><b>{count}</b></span>
            </li>
        }
    };
    view! {
        <figure class="class-chart">
            <figcaption class="sentence">{sentence.to_string()}</figcaption>
            <ul>{bars.into_iter().map(bar).collect_view()}</ul>
        </figure>
    }
    .into_any()
}

fn table(whole: Table, rows: Memo<Vec<Row>>) -> AnyView {
    let common = Memo::new(move |_| class::common_fields(&rows.read()));
    let own_rows = Memo::new(move |_| {
        let mut rows = rows.get();
        rows.iter_mut().for_each(|row| row.line.fields.retain(|it| !common.read().contains(it)));
        rows
    });
    let has_fields =
        Memo::new(move |_| own_rows.read().iter().any(|it| !it.line.fields.is_empty()));
    let heading = |text| view! { <th scope="col">{text}</th> };
    let headings = [
        t("class.name"),
        t("class.result"),
        t("class.trials"),
        t("class.calls"),
        t("class.tokens"),
        t("class.by"),
        t("class.answer"),
    ];
    let shared = move || {
        let fields = common.read();
        (!fields.is_empty()).then(|| fold(t("class.common-fields"), false.into(), written(&fields)))
    };
    view! {
        <div class="frame" tabindex="0" role="group" aria-label=t("class.title")>
            <table>
                <thead>
                    <tr>
                        {headings.into_iter().map(heading).collect_view()}
                        {move || has_fields.get().then(|| heading(t("class.fields")))}
                        <td />
                    </tr>
                </thead>
                <tbody>{list(move || own_rows.get(), move |each| row(whole, each, has_fields))}</tbody>
            </table>
        </div>
        {shared}
    }
    .into_any()
}

fn row(whole: Table, row: Row, has_fields: Memo<bool>) -> AnyView {
    let Row { line, shared, namesakes } = row;
    let opener = |class, label, id: String| {
        let name = line.name.clone();
        button(class, None, label, move || whole.open.run((id.clone(), name.clone())))
    };
    let open = opener("link", line.name.clone(), line.id.clone());
    let earlier = namesakes.into_iter().enumerate().map(|(at, id)| {
        opener("link earlier", Message::new("class.earlier").with("number", at + 1).to_string(), id)
    });
    let earlier = earlier.collect_view();
    let label = Message::new("class.remove").with("name", &line.name).to_string();
    let title = format!("{} · {}", line.name, line.title);
    let delete = move || {
        // The row may be anonymous, and the attendee's earlier hand-ins go with it.
        let own = whole.lines.read_untracked().iter().find(|own| own.id == line.id).cloned();
        whole.remove(&title, |other| own.as_ref().is_some_and(|own| own.is_with(other)));
    };
    let by =
        [line.by_hand.then(|| t("class.by-hand")), Some(line.models).filter(|it| !it.is_empty())];
    let about = if line.tokens_estimated { "≈" } else { "" };
    let mark = |is_so: bool, label| is_so.then(|| badge("warn", None, label));
    let fields =
        move || has_fields.get().then(|| view! { <td class="text">{written(&line.fields)}</td> });
    view! {
        <tr>
            <th scope="row">{open} {mark(shared, t("class.same-run"))} {earlier}</th>
            <td class="standing">
                {standing_badge(line.standing)}
                {mark(line.self_judged, t("class.self-judged"))}
                {mark(line.rewritten, t("class.rewritten"))}
            </td>
            <td data-label=t("class.trials")>{line.trials}</td>
            <td data-label=t("class.calls")>{line.calls}</td>
            <td data-label=t("class.tokens")>{format!("{about}{}", text::grouped(line.tokens))}</td>
            <td class="by">{by.into_iter().flatten().collect::<Vec<_>>().join(" · ")}</td>
            <td class="text" data-label=t("class.answer")>{passage(&line.answer)}</td>
            {fields}
            <td>{icon_button(Icon::Bin, label, delete)}</td>
        </tr>
    }
    .into_any()
}

/// Shows a row's run, without adding it to the teacher's own. The forms keep the teacher's
/// recipe, so that Run and Share never act on an attendee's copy.
fn open(playground: Playground, notices: Notices, id: String, attendee: String) {
    spawn_local(async move {
        let Some(HandIn { run, .. }) = notices.found(hand_ins::hand_in(&id).await) else { return };
        playground.attendee.set(attendee);
        playground.session.show(Some(run), Origin::HandIn);
        playground.player.seek(f64::INFINITY);
        playground.arrive_at(Pane::Run);
    });
}
