//! The replies that the work on one task has paid for.

use reflexion_browser::improvements;
use reflexion_engine::compare::{Plan, versions};
use reflexion_engine::improve;
use reflexion_engine::replies::Replies;

use super::history;

/// Those of every version of the task that the experiment `id` is a version of.
pub async fn saved_replies(id: &str) -> Replies {
    let versions = history::all_beside(id).await;
    let mut replies = beside_versions(&Vec::from_iter(versions.iter().map(|it| &*it.id))).await;
    versions.iter().for_each(|version| version.offer(&mut replies));
    replies
}

/// Those that the experiment of `plan` may take.
pub(super) async fn for_plan(plan: &Plan) -> Replies {
    let (all, _) = history::of_task(&plan.lineage().task, &[]).await;
    let other = beside_versions(&Vec::from_iter(all.iter().map(|it| &*it.id))).await;
    versions::saved_for(plan, &all, other)
}

/// Those of other work that began from one of the experiments `ids`.
pub(super) async fn beside_versions(ids: &[&str]) -> Replies {
    let mut replies = Replies::default();
    for line in improvements::lines().await.unwrap_or_default() {
        if line.from.as_deref().is_some_and(|from| ids.contains(&from))
            && let Ok(Some(improvement)) = improvements::read(&line.id).await
        {
            improve::offer(&improvement, &mut replies);
        }
    }
    replies
}
