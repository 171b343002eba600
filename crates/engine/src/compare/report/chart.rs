//! Success by trial and by tokens, and the household's failures by class, as SVG. The page restyles it by its classes; a file has its colours.

use super::markup::{Node, el};
use super::numbers::{grouped, percent};
use super::{arm_label, t};
use crate::compare::results::Point;
use crate::compare::{Plan, Results};
use reflexion_core::named;
use reflexion_core::recipe::{Named, Strategy};
use reflexion_core::record::FailureClass;
use reflexion_core::text::Message;

const WIDTH: f64 = 440.0;
const LEFT: f64 = 46.0;
const RIGHT: f64 = WIDTH - 16.0;
const TOP: f64 = 42.0;
const BOTTOM: f64 = 232.0;
const LEGEND: f64 = BOTTOM + 60.0;
const LINE_HEIGHT: f64 = 19.0;
const INK: &str = "#1a1f2e";
const MUTED: &str = "#586178";
/// In the order of the strategies. `style/report.css` has the same, and their dark forms.
const COLOURS: [&str; 9] = [
    "#2354d3", "#667085", "#a86a00", "#08746b", "#7536cc", "#b0246f", "#4d7c0f", "#c2410c",
    "#0e7490",
];
/// Colour is never the only signal.
const SHAPES: [&str; 4] = [
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "m-3.6-3.6h7.2v7.2h-7.2z",
    "m0-5l5 5-5 5-5-5z",
    "m0-5l4.8 8.5h-9.6z",
];

named! {
    pub enum Axis {
        Trial = "by-trial",
        Tokens = "by-tokens",
        Class = "by-class",
    }
}

/// A strategy keeps its colour, unless it is there more than once.
fn series(plan: &Plan, arm: usize) -> Node {
    let own = Strategy::ALL.iter().position(|one| *one == plan.arms[arm].recipe.strategy);
    let colour = own.filter(|_| plan.arms.len() == plan.design.strategies.len()).unwrap_or(arm);
    let colour = colour % COLOURS.len();
    let group = el("g").class(format!("series-{colour}")).set("color", COLOURS[colour]);
    group.set("fill", "currentColor").set("stroke", "currentColor")
}

fn marker(arm: usize, x: f64, y: f64) -> Node {
    let shape = SHAPES[(arm + arm / COLOURS.len()) % SHAPES.len()];
    el("path").set("d", format!("M{x:.1} {y:.1}{shape}")).set("stroke", "none")
}

/// An arm's marker, to stand beside its name.
pub(super) fn key(plan: &Plan, arm: usize) -> Node {
    let svg = el("svg").class("key").set("viewBox", "0 0 12 12").set("aria-hidden", true);
    svg.children([series(plan, arm).children([marker(arm, 6.0, 6.0)])])
}

fn label(text: impl ToString, x: f64, y: f64, anchor: &str) -> Node {
    el("text").at([("x", x), ("y", y)]).set("text-anchor", anchor).text(text)
}

fn y(share: f64) -> f64 {
    BOTTOM - share * (BOTTOM - TOP)
}

/// The values along the x axis, from `from` to `to`.
struct Scale {
    from: f64,
    to: f64,
    ticks: Vec<u64>,
}

impl Scale {
    fn of(results: &Results, axis: Axis) -> Self {
        let curves = results.arms.iter().map(|arm| &arm.curve);
        if axis != Axis::Tokens {
            let last = curves.flatten().map(|point| point.trial).max().unwrap_or(0).max(1) as u64;
            let ticks = (1..=last).filter(|trial| last <= 12 || *trial == 1 || trial % 5 == 0);
            return Self { from: 0.6, to: last as f64 + 0.4, ticks: ticks.collect() };
        }
        let most = curves.flatten().map(|point| point.tokens).fold(4.0, f64::max) * 1.04;
        let magnitude = 10f64.powf((most / 5.0).log10().floor()).max(1.0);
        let steps = [1.0, 2.0, 5.0].map(|digit| digit * magnitude);
        let step = steps.into_iter().find(|step| most / step <= 5.0).unwrap_or(10.0 * magnitude);
        let ticks = (0..=(most / step) as u64).map(|tick| tick * step as u64);
        Self { from: 0.0, to: most, ticks: ticks.collect() }
    }

    fn x(&self, value: f64) -> f64 {
        LEFT + (value - self.from) / (self.to - self.from) * (RIGHT - LEFT)
    }
}

pub(super) fn draw(plan: &Plan, results: &Results, axis: Axis) -> Node {
    sized(plan, results, axis, Vec::new())
}

/// On white, with what a reader needs to know of where it came from.
pub(super) fn standing_alone(
    plan: &Plan,
    results: &Results,
    axis: Axis,
    about: [String; 2],
) -> Node {
    let steered = results.arms.iter().any(|arm| arm.steered).then(|| t("report.steered-short"));
    let lines =
        [plan.title()].into_iter().chain(about).chain([t("chart.intervals")]).chain(steered);
    sized(plan, results, axis, lines.flat_map(|line| wrapped(&line)).collect())
        .set("xmlns", "http://www.w3.org/2000/svg")
        .set("width", 2.0 * WIDTH)
        .set("font-family", "Inter, system-ui, sans-serif")
}

/// SVG does not wrap text.
fn wrapped(text: &str) -> Vec<String> {
    const LINE_BYTES: usize = 76;
    let mut lines: Vec<String> = Vec::new();
    // Japanese has no spaces.
    for word in text.split_inclusive([' ', '、', '。', '：']) {
        match lines.last_mut().filter(|line| line.len() + word.len() <= LINE_BYTES) {
            Some(line) => line.push_str(word),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}

fn sized(plan: &Plan, results: &Results, axis: Axis, footnotes: Vec<String>) -> Node {
    let (scale, title) = (Scale::of(results, axis), t(&format!("chart-title.{}", axis.name())));
    let (legend, end) = legend(plan);
    let (classes, end) = if axis == Axis::Class { class_legend(end) } else { (el("g"), end) };
    let marks = |arm| match axis {
        Axis::Class => bars(plan, results, arm, &scale),
        _ => curve(plan, results, arm, &scale, axis),
    };
    let height = end + 10.0 + 14.0 * footnotes.len() as f64;
    let paper = el("rect").at([("width", WIDTH), ("height", height)]).set("fill", "#fff");
    let paper = paper.only_if(!footnotes.is_empty());
    let footnote = |(at, text)| label(text, 12.0, end + 16.0 + 14.0 * at as f64, "start");
    let footnotes = footnotes.into_iter().enumerate().map(footnote);
    let heading = label(&title, 12.0, 22.0, "start").class("ink").set("fill", INK);
    let svg = el("svg").set("viewBox", format!("0 0 {WIDTH} {height}")).set("font-size", 12);
    svg.set("role", "img").set("aria-label", title).children([
        paper,
        heading.set("font-size", 14).set("font-weight", 650),
        axes(&scale, axis),
        el("g").children((0..plan.arms.len()).map(marks)),
        legend,
        classes,
        el("g").set("fill", MUTED).set("font-size", 10).children(footnotes),
    ])
}

fn axes(scale: &Scale, axis: Axis) -> Node {
    let level = |quarter: u8| {
        let share = f64::from(quarter) / 4.0;
        let rule = el("path").class("rule").set("d", format!("M{LEFT} {}H{RIGHT}", y(share)));
        [rule.set("stroke", "#dfe2ea"), label(percent(share), LEFT - 6.0, y(share) + 4.0, "end")]
    };
    let tick = |at: &u64| label(grouped(*at), scale.x(*at as f64), BOTTOM + 17.0, "middle");
    let along = if axis == Axis::Class { Axis::Trial } else { axis };
    let name = t(&format!("chart-axis.{}", along.name()));
    let axes = el("g").class("muted").set("fill", MUTED).children((0..=4).flat_map(level));
    let name = label(name, (LEFT + RIGHT) / 2.0, BOTTOM + 35.0, "middle");
    axes.children(scale.ticks.iter().map(tick)).children([name])
}

fn curve(plan: &Plan, results: &Results, arm: usize, scale: &Scale, axis: Axis) -> Node {
    let count = plan.arms.len() as f64;
    // Arms often share a point, and side by side each one's interval can be seen.
    let gap = ((scale.x(2.0) - scale.x(1.0)) * 0.6 / count).min(9.0);
    let x = |point: &Point| match axis {
        Axis::Tokens => scale.x(point.tokens),
        _ => scale.x(point.trial as f64) + (arm as f64 - (count - 1.0) / 2.0) * gap,
    };
    let points = results.arms[arm].curve.iter();
    let corners = points.clone().map(|p| format!("{:.1},{:.1}", x(p), y(p.solved.value)));
    let line = el("polyline").set("points", corners.collect::<Vec<_>>().join(" "));
    let mark = |point: &Point| {
        let (x, share) = (x(point), point.solved);
        let (left, low, high) = (x - 2.5, y(share.low), y(share.high));
        let whisker = format!("M{left:.1} {low:.1}h5m-2.5 0V{high:.1}m-2.5 0h5");
        let tip = Message::new("chart.point")
            .with("arm", arm_label(plan, arm))
            .with("trial", point.trial)
            .with("solved", percent(share.value))
            .with("low", percent(share.low))
            .with("high", percent(share.high))
            .with("tokens", grouped(point.tokens.round() as u64));
        el("g").children([
            el("title").text(tip),
            el("path").set("d", whisker).set("fill", "none").set("opacity", 0.5),
            marker(arm, x, y(share.value)),
        ])
    };
    let line = line.set("fill", "none").set("stroke-width", 2).set("stroke-linejoin", "round");
    series(plan, arm).children([line]).children(points.map(mark))
}

/// A bar for each trial, with the classes stacked and the arm's marker on top.
fn bars(plan: &Plan, results: &Results, arm: usize, scale: &Scale) -> Node {
    let (standing, count) = (&results.arms[arm], plan.arms.len() as f64);
    let (runs, slot) =
        (standing.solved.1, ((scale.x(2.0) - scale.x(1.0)) * 0.75 / count).min(30.0));
    let bar = |(trial, counts): (usize, &[usize; 2])| {
        let x = scale.x(trial as f64) + (arm as f64 - (count - 1.0) / 2.0) * slot;
        let mut top = BOTTOM;
        let piece = |(class, failed): (&FailureClass, &usize)| {
            let height = BOTTOM - y(*failed as f64 / runs as f64);
            top -= height;
            let tip = Message::new("chart.class")
                .with("arm", arm_label(plan, arm))
                .with("trial", trial)
                .with("class", t(&format!("failure-class.{}", class.name())))
                .with("failed", failed)
                .with("runs", runs);
            block(*class, [x - slot * 0.4, top, slot * 0.8, height])
                .children([el("title").text(tip)])
        };
        let pieces: Vec<_> = FailureClass::ALL.iter().zip(counts).map(piece).collect();
        el("g").children(pieces).children([marker(arm, x, top - 7.0)])
    };
    series(plan, arm).children((1..).zip(&standing.classes).map(bar))
}

/// The classes differ by their fill, as colour tells the arms apart.
fn block(class: FailureClass, [x, y, width, height]: [f64; 4]) -> Node {
    let opacity = if class == FailureClass::Hallucination { 1.0 } else { 0.22 };
    el("rect")
        .at([("x", x), ("y", y), ("width", width), ("height", height)])
        .set("fill-opacity", opacity)
}

/// The classes' keys on a line below `above`, and its y.
fn class_legend(above: f64) -> (Node, f64) {
    let y = above + LINE_HEIGHT;
    let entry = |(x, class): (f64, &FailureClass)| {
        let name = t(&format!("failure-class.{}", class.name()));
        [
            block(*class, [x, y - 9.0, 10.0, 10.0]).set("stroke", MUTED),
            label(name, x + 15.0, y, "start"),
        ]
    };
    let entries = [12.0, 160.0].into_iter().zip(FailureClass::ALL).flat_map(entry);
    (el("g").class("muted").set("fill", MUTED).children(entries), y)
}

/// The legend, flowed into lines, and the y of the last.
fn legend(plan: &Plan) -> (Node, f64) {
    let (mut x, mut y) = (12.0, LEGEND);
    let entry = |arm| {
        let name = arm_label(plan, arm);
        let width = 30.0 + name.chars().map(|c| if c.is_ascii() { 6.3 } else { 12.0 }).sum::<f64>();
        if x + width > WIDTH && arm > 0 {
            (x, y) = (12.0, y + LINE_HEIGHT);
        }
        let text = label(name, x + 15.0, y, "start").class("ink").set("fill", INK);
        let key = series(plan, arm).children([marker(arm, x + 5.0, y - 4.0)]);
        x += width;
        [key, text]
    };
    let legend = el("g").children((0..plan.arms.len()).flat_map(entry));
    (legend, y)
}
