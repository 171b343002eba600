//! A run, as far as playback has come. A [`Session`] holds the run, a [`Player`] moves through it,
//! and every part is drawn from a [`Stage`] on that player, so a page can show several runs.

mod answer;
mod attempt;
mod briefing;
mod caption;
mod card;
mod chart;
mod columns;
mod diagram;
mod figures;
mod flight;
mod fork;
mod handle;
mod keys;
mod memory;
mod parts;
mod passages;
mod player;
mod prompt;
mod reply;
mod result;
mod retry;
mod scene;
mod session;
mod slide;
mod task;
mod tour;
mod transport;
mod trial;
mod turn;
mod unsent;
mod verdicts;
mod view;
mod watch;
mod work;

pub use answer::answer_box;
pub use handle::{Controls, Forking, Stage};
pub use keys::handle_key;
pub use player::{Player, is_calm};
pub use result::{explanation, outcome_badge, result};
pub use retry::Retry;
pub use session::{Origin, Session};
pub use slide::{Slide, Slides};
pub use transport::transport;
pub use verdicts::verdict_list;
pub use view::stage;
