//! The tasks of each chapter.

mod evaluator;
mod memory;
mod overfit;
mod retry;
mod rubric;
mod stop;
mod the_loop;
mod worth;

use leptos::prelude::*;
use reflexion_workbench::learn::Chapter;

pub fn tasks(chapter: Chapter) -> AnyView {
    match chapter {
        Chapter::Loop => the_loop::tasks(),
        Chapter::Retry => retry::tasks(),
        Chapter::Reflector => super::game::tasks(),
        Chapter::Evaluator => evaluator::tasks(),
        Chapter::Memory => memory::tasks(),
        Chapter::Stop => stop::tasks(),
        Chapter::Rubric => rubric::tasks(),
        Chapter::Worth => worth::tasks(),
        Chapter::Overfit => overfit::tasks(),
    }
}
