//! The failures in words: their groups, and a window of their rows.

use super::{arm_label, t};
use crate::compare::failures::{Cause, Failure, Group, Source, groups};
use crate::compare::inputs::as_read;
use crate::compare::versions::{label_of, listed};
use crate::compare::{Experiment, Plan};
use reflexion_core::experiment::failures::{Heading, Query, ROWS, Row, Window};
use reflexion_core::recipe::{Named, Vars, template};
use reflexion_core::text::{Locale, Message, excerpt};

const MAX_GROUPS: usize = 50;
/// Characters that are shown of each variable, and how many variables.
const INPUT: usize = 600;
const MAX_VARIABLES: usize = 8;

/// Every finished run counts here, whether or not the other arms have finished its case.
pub fn failures(experiment: &Experiment, query: &Query) -> Window {
    let (plan, statuses) = (&experiment.plan, experiment.statuses());
    let own = |run: usize| statuses[run].tally().map_or(&[][..], |tally| &tally.failures[..]);
    let is_gone = |run: usize, it: &Failure| own(run).iter().all(|now| now.cause != it.cause);

    let sought = query.text.trim().to_lowercase();
    let has = |text: &str| text.to_lowercase().contains(&sought);
    let mut found = Vec::new();
    // The runs of a case follow each other, so its variables are searched once.
    let (mut searched, mut is_in_case) = (None, false);
    for run in 0..plan.runs() {
        let ((case, _, arm), failures) = (plan.locate(run), listed(experiment, run, own(run)));
        if failures.is_empty() || query.arm.is_some_and(|wanted| wanted != arm) {
            continue;
        }
        if searched.replace(case) != Some(case) {
            let mut values = plan.recipe.cases[case].vars.values();
            is_in_case = sought.is_empty() || values.any(|value| has(&template::as_text(value)));
        }
        let fits =
            |it: &&Failure| is_in_case || has(&it.got) || it.expected.as_deref().is_some_and(has);
        found.extend(failures.into_iter().filter(fits).map(|failure| (run, failure)));
    }

    let all = groups(found);
    let is_chosen = |group: &Group| query.group.as_ref() == Some(&group.cause.key());
    let chosen = query.group.as_ref().and_then(|_| all.iter().position(is_chosen));
    let shown = chosen.map_or(&all[..], |at| &all[at..=at]);
    let total: usize = shown.iter().map(|group| group.members.len()).sum();
    let from = query.from.min(total.saturating_sub(1)) / ROWS * ROWS;
    let members = shown.iter().flat_map(|group| group.members.iter().enumerate());
    let window = members.skip(from).take(ROWS).enumerate();
    let heading = |Group { cause, members }: &Group| Heading {
        key: cause.key(),
        title: title(cause),
        check: cause.check.as_ref().map(|check| check_title(plan, check)).unwrap_or_default(),
        count: members.iter().filter(|(run, it)| !is_gone(*run, it)).count(),
    };
    let labelled = |run: usize, failure: &Failure, opens_group: bool| {
        let label = label_of(experiment, run, failure, is_gone(run, failure));
        let mut row = row(plan, run, failure, opens_group);
        if let Some(label) = label.as_ref().filter(|_| is_gone(run, failure)) {
            (row.expected, row.why) = (Some(excerpt(&label.text, INPUT)), None);
        }
        Row { label, ..row }
    };
    Locale::readers().during(|| Window {
        failed: (0..plan.runs()).filter(|run| !own(*run).is_empty()).count(),
        corrected: experiment.former.len(),
        groups: all.iter().take(MAX_GROUPS).map(heading).collect(),
        unlisted: all.len().saturating_sub(MAX_GROUPS),
        group: chosen.and(query.group.clone()),
        total,
        from,
        rows: window
            .map(|(at, (nth, &(run, it)))| labelled(run, it, at == 0 || nth == 0))
            .collect(),
    })
}

fn title(cause: &Cause) -> String {
    let kind = t(&format!("failure-kind.{}", cause.kind.name()));
    match &cause.field {
        Some(field) => {
            let title = Message::new("failures.in-field").with("field", excerpt(field, 60));
            title.with("kind", kind).to_string()
        }
        None => kind,
    }
}

fn check_title(plan: &Plan, check: &Source) -> String {
    let title = match (&check.name, check.type_name.strip_prefix("not-")) {
        (Some(name), _) => excerpt(name, 60),
        (None, Some(plain)) => t(&format!("kind-not.{plain}")),
        (None, None) => t(&format!("kind.{}", check.type_name)),
    };
    // Nothing else would tell two unnamed checks of one type apart.
    let twins = plan.recipe.checks.iter().filter(|it| it.type_name() == *check.type_name).count();
    let title = match check.shared.filter(|_| twins > 1 && check.name.is_none()) {
        Some(at) => {
            Message::new("failures.nth-check").with("n", at + 1).with("check", title).to_string()
        }
        None => title,
    };
    if check.hidden { format!("{title} ({})", t("check-form.hidden-badge")) } else { title }
}

fn row(plan: &Plan, run: usize, failure: &Failure, opens_group: bool) -> Row {
    let (case, repeat, arm) = plan.locate(run);
    let name = [
        Some(Message::new("failures.case").with("n", case + 1).to_string()),
        (plan.arms.len() > 1).then(|| arm_label(plan, arm)),
        (plan.repeats() > 1)
            .then(|| Message::new("failures.repeat").with("n", repeat + 1).to_string()),
    ];
    let opens = opens_group.then(|| {
        let check = failure.cause.check.as_ref().map(|check| check_title(plan, check));
        Vec::from_iter([title(&failure.cause)].into_iter().chain(check)).join(" · ")
    });
    Row {
        opens,
        run,
        cause: failure.cause.key(),
        label: None,
        name: Vec::from_iter(name.into_iter().flatten()).join(" · "),
        input: input(plan, case, arm),
        expected: failure.expected.as_deref().map(String::from),
        why: failure.why().map(|why| why.to_string()),
        got: failure.got.to_string(),
    }
}

/// The variables of `case` that the prompts of `arm` use.
pub(super) fn input(plan: &Plan, case: usize, arm: usize) -> String {
    let (wordings, vars) = (plan.arms[arm].recipe.wordings(), &plan.recipe.cases[case].vars);
    let told: Vars = wordings.iter().flat_map(|(_, text)| template::given(text, vars)).collect();
    let told = told.iter().map(|(name, value)| (name, excerpt(as_read(value).trim(), INPUT)));
    let told: Vec<_> = told.take(MAX_VARIABLES).collect();
    match &told[..] {
        [] => plan.case_label(case),
        [(_, only)] => only.clone(),
        _ => Vec::from_iter(told.iter().map(|(name, value)| format!("{name}: {value}"))).join("\n"),
    }
}
