//! The replies that the work on one task has paid for.

use reflexion_engine::replies::Replies;

use super::history;

/// Those of every version of the task that the experiment `id` is a version of.
pub async fn saved_replies(id: &str) -> Replies {
    let versions = history::all_beside(id).await;
    let mut replies = beside_versions(&Vec::from_iter(versions.iter().map(|it| &*it.id))).await;
    versions.iter().for_each(|version| version.offer(&mut replies));
    replies
}

/// Those of other work that began from one of the experiments `ids`.
pub(super) async fn beside_versions(_ids: &[&str]) -> Replies {
    Replies::default()
}
