use repute_store::{Job, Store, Unordered};
use tokio::task::JoinSet;

use crate::fixtures::{fresh, minute};

async fn schedule(transaction: &mut Unordered, name: &str, task: &str, due: u32) {
    transaction.schedule_job(name.into(), task.into(), minute(due)).await.unwrap();
}

/// The claim holds for ten minutes.
async fn claim(transaction: &mut Unordered, now: u32) -> Option<Job> {
    transaction.claim_job(minute(now), minute(now + 10)).await.unwrap()
}

async fn assert_stale(transaction: &mut Unordered, job: &Job) {
    assert!(!transaction.continue_job(job, "stale".into(), minute(0)).await.unwrap());
    assert!(!transaction.finish_job(job).await.unwrap());
}

async fn begin(store: &Store) -> Unordered {
    store.write_unordered().await.unwrap()
}

#[tokio::test]
async fn jobs_are_claimed_once_due_and_the_longest_due_first() {
    let (_database, store) = fresh().await;
    let mut jobs = begin(&store).await;
    schedule(&mut jobs, "later", "b", 6).await;
    schedule(&mut jobs, "sooner", "a", 5).await;
    assert!(!jobs.has_due_job(minute(4)).await.unwrap());
    assert_eq!(claim(&mut jobs, 4).await, None);
    assert!(jobs.has_due_job(minute(5)).await.unwrap());

    for (name, task) in [("sooner", "a"), ("later", "b")] {
        let job = claim(&mut jobs, 6).await.unwrap();
        assert_eq!((job.name.as_str(), job.task.as_str()), (name, task));
    }
    assert_eq!(claim(&mut jobs, 15).await, None);
}

#[tokio::test]
async fn a_job_goes_on_from_what_was_handed_back_until_it_is_finished() {
    let (_database, store) = fresh().await;
    let mut jobs = begin(&store).await;
    schedule(&mut jobs, "walk", "all", 0).await;
    let job = claim(&mut jobs, 0).await.unwrap();
    assert!(jobs.continue_job(&job, "the rest".into(), minute(2)).await.unwrap());
    assert_eq!(claim(&mut jobs, 1).await, None);

    let job = claim(&mut jobs, 2).await.unwrap();
    assert_eq!(job.task, "the rest");
    assert!(jobs.finish_job(&job).await.unwrap());
    assert!(!jobs.has_due_job(minute(999)).await.unwrap());
}

#[tokio::test]
async fn of_rivals_for_a_job_one_wins() {
    let (database, store) = fresh().await;
    let mut rivals = Vec::new();
    for _ in 0..4 {
        rivals.push(database.open().await);
    }
    let mut jobs = begin(&store).await;
    schedule(&mut jobs, "prize", "", 0).await;
    jobs.commit().await.unwrap();

    for now in (0..100).step_by(10) {
        let claims = rivals.iter().cloned().map(|store| async move {
            let mut jobs = begin(&store).await;
            let job = claim(&mut jobs, now).await;
            jobs.commit().await.unwrap();
            job
        });
        assert_eq!(JoinSet::from_iter(claims).join_all().await.iter().flatten().count(), 1);
    }
}

#[tokio::test]
async fn an_expired_claim_changes_nothing_once_another_holds_the_job() {
    let (_database, store) = fresh().await;
    let mut jobs = begin(&store).await;
    schedule(&mut jobs, "walk", "all", 0).await;
    let expired = claim(&mut jobs, 0).await.unwrap();
    claim(&mut jobs, 10).await.unwrap();

    assert_stale(&mut jobs, &expired).await;
    assert_eq!(claim(&mut jobs, 19).await, None);
    assert_eq!(claim(&mut jobs, 20).await.unwrap().task, "all");
}

#[tokio::test]
async fn scheduling_anew_replaces_the_task_and_ends_the_claim() {
    let (_database, store) = fresh().await;
    let mut jobs = begin(&store).await;
    schedule(&mut jobs, "walk", "old", 0).await;
    let overtaken = claim(&mut jobs, 0).await.unwrap();
    schedule(&mut jobs, "walk", "new", 10).await;

    assert_stale(&mut jobs, &overtaken).await;
    assert_eq!(claim(&mut jobs, 10).await.unwrap().task, "new");
}

#[tokio::test]
async fn a_claim_on_a_finished_job_is_none_on_a_later_job_of_that_name() {
    let (_database, store) = fresh().await;
    let mut jobs = begin(&store).await;
    schedule(&mut jobs, "walk", "old", 0).await;
    let expired = claim(&mut jobs, 0).await.unwrap();
    let successor = claim(&mut jobs, 10).await.unwrap();
    jobs.finish_job(&successor).await.unwrap();
    schedule(&mut jobs, "walk", "new", 11).await;
    let current = claim(&mut jobs, 11).await.unwrap();

    assert_stale(&mut jobs, &expired).await;
    assert!(jobs.finish_job(&current).await.unwrap());
}
