//! Work that could run away. The page ends the worker that is late with one.

use reflexion_checks as checks;
use reflexion_checks::code;
use reflexion_core::link;
use reflexion_core::link::qr::Qr;
use reflexion_core::protocol::{Done, Job};
use reflexion_engine::templates;
use reflexion_import::yaml;

pub fn perform(job: Job) -> Done {
    match job {
        Job::Check { answer, check, vars } if check.kind.language().is_some() => {
            done(code::begin(answer, check, &vars))
        }
        Job::UsableTests { language, reply } => done(code::usable_tests(language, &reply)),
        Job::Conclude { memo, report } => done(code::conclude(&memo, &report)),
        Job::Check { answer, check, .. } => Done::Checked(checks::run(&answer, &check)),
        Job::Lint(check) => checks::lint(&check).map_or(Done::Fine, Done::Refused),
        Job::Fill(text, vars) => {
            templates::fill(&text, &vars).map_or_else(Done::Refused, Done::Text)
        }
        Job::Rehearse(check) => match checks::lint(&check) {
            None if check.kind.language().is_some() => done(code::rehearse(&check)),
            objection => done(code::Step::Objection(objection)),
        },
        Job::ReadYaml(text) => yaml::read(&text).map_or_else(Done::Refused, Done::YamlRead),
        Job::WriteYaml(value) => Done::YamlWritten(yaml::write(&value)),
        Job::RewriteYaml(source, value) => Done::YamlWritten(yaml::rewrite(&source, &value)),
        Job::Pack(text) => link::pack(&text).map_or_else(Done::Refused, Done::Text),
        Job::Unpack(payload) => link::unpack(&payload).map_or_else(Done::Refused, Done::Text),
        Job::Qr(link) => Done::Qr(Qr::of(&link)),
    }
}

fn done(step: code::Step) -> Done {
    match step {
        code::Step::Sandbox(errand) => Done::Deferred(errand),
        code::Step::Verdict(verdict) => Done::Checked(verdict),
        code::Step::Statements(found) => found.map_or_else(Done::Refused, Done::Listed),
        code::Step::Objection(objection) => objection.map_or(Done::Fine, Done::Refused),
    }
}
